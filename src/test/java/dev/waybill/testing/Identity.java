package dev.waybill.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.ssl.SSLContexts;

/** A fresh key with a certificate for 127.0.0.1 that is its own authority. */
public record Identity(Path file, KeyStore store) {
    public static final String PASSWORD = "store-password";

    private static final String ALIAS = "self";

    public static Identity generate(Path folder, String name) throws Exception {
        Path file = folder.resolve(name + ".p12");
        var keytool = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        keytool.command()
                .addAll(List.of("-genkeypair -keyalg EC -ext san=ip:127.0.0.1 -alias %s -dname CN=%s -storepass %s"
                        .formatted(ALIAS, name, PASSWORD)
                        .split(" ")));
        keytool.command().addAll(List.of("-keystore", file.toString()));
        assertThat(keytool.start().waitFor()).isZero();
        return new Identity(file, KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray()));
    }

    public String certificate() throws GeneralSecurityException {
        return pem("CERTIFICATE", store.getCertificate(ALIAS).getEncoded());
    }

    public String privateKey() throws GeneralSecurityException {
        return pem("PRIVATE KEY", store.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded());
    }

    public SSLContext trusting(Identity other) throws GeneralSecurityException {
        return SSLContexts.custom()
                .loadKeyMaterial(store, PASSWORD.toCharArray())
                .loadTrustMaterial(other.store, null)
                .build();
    }

    private static String pem(String kind, byte[] content) {
        return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                .formatted(kind, Base64.getMimeEncoder().encodeToString(content), kind);
    }
}

package dev.waybill.service.signin;

import java.security.SecureRandom;
import java.util.Base64;

/**
 * The secrets of one sign-in, which the browser that began it keeps until it is back from the issuer.
 *
 * @param state ties the issuer's answer to that browser
 * @param nonce ties the ID token to it
 * @param verifier ties the code to it (PKCE)
 */
public record Authorization(String state, String nonce, String verifier) {
    private static final SecureRandom RANDOM = new SecureRandom();

    public static Authorization random() {
        return new Authorization(secret(), secret(), secret());
    }

    private static String secret() {
        var bytes = new byte[32];
        RANDOM.nextBytes(bytes);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}

package dev.waybill.service.signin;

import static dev.waybill.service.Refusal.Kind.NOT_FOUND;

import dev.waybill.definition.config.Client;
import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Oidc;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.destination.Secret;
import dev.waybill.service.Refusal;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.stereotype.Component;

/** What the doors ask of single sign-on. It follows the setup in force, and each method throws a {@link Refusal} that says why not. */
@Component
public class SingleSignOn implements SmartInitializingSingleton {
    private record Parts(Oidc oidc, Issuer issuer, SignedTokens signed, People people) {}

    private final LiveSetup live;

    /** The clock needs the ledger, and this is built earlier, with Tomcat's filters. */
    private final ObjectProvider<InstantSource> clock;

    private volatile @Nullable Parts parts;

    SingleSignOn(LiveSetup live, ObjectProvider<InstantSource> clock) {
        this.live = live;
        this.clock = clock;
    }

    /** For {@code check}, which has no node. Returns what is in the way, if anything is. */
    public static Optional<String> tryToReach(Oidc oidc) {
        try {
            return Publication.fetch(oidc).keys().isEmpty() ? Optional.of("it has no keys") : Optional.empty();
        } catch (RuntimeException failure) {
            return Optional.of(String.valueOf(failure.getMessage()));
        }
    }

    /** The keys are fetched beside the start, which never waits for them. */
    @Override
    public void afterSingletonsInstantiated() {
        if (live.settings().oidc() != null) {
            Parts now = parts();
            now.issuer().refresh(now.oidc());
        }
    }

    /**
     * The client has the token as its own, so that the guard keeps it from destinations like any other.
     *
     * @param resource the URLs of what is being called
     */
    public Client clientWith(String accessToken, List<String> resource) {
        Parts now = parts();
        Person holder = new AccessTokens(now.signed(), now.oidc()).holderOf(accessToken, resource);
        return now.people().clientOf(holder).with(new Secret(accessToken));
    }

    public Client clientOf(Person person) {
        return parts().people().clientOf(person);
    }

    /** Where a browser signs in. */
    public String addressFor(Authorization secrets, String redirectUri) {
        return flow(redirectUri).addressFor(secrets);
    }

    /** Who has signed in there. */
    public Person redeem(Authorization secrets, String code, String redirectUri) {
        return flow(redirectUri).redeem(secrets, code);
    }

    private CodeFlow flow(String redirectUri) {
        Parts now = parts();
        if (now.oidc().clientId() == null) {
            throw NOT_FOUND.because("single sign-on to the console needs waybill.oidc.client-id");
        }
        return new CodeFlow(now.issuer(), now.oidc(), now.signed(), redirectUri);
    }

    private Parts parts() {
        Parts known = parts;
        return known != null && isCurrent(known) ? known : rebuild();
    }

    @SuppressWarnings("ReferenceEquality") // a reload replaces the setup whole
    private boolean isCurrent(Parts known) {
        return known.people().setup() == live.get();
    }

    /** The keys outlast a reload that keeps the issuer, which may be down just then. */
    private synchronized Parts rebuild() {
        Parts known = parts;
        if (known != null && isCurrent(known)) {
            return known;
        }
        Setup setup = live.get();
        Oidc oidc = setup.settings().oidc();
        if (oidc == null) {
            throw NOT_FOUND.because("single sign-on needs waybill.oidc.issuer");
        }
        Issuer issuer = known != null && known.issuer().url().equals(oidc.issuer())
                ? known.issuer()
                : new Issuer(oidc.issuer(), clock.getObject());
        var next = new Parts(oidc, issuer, new SignedTokens(issuer, oidc), new People(setup, oidc));
        parts = next;
        return next;
    }
}

package dev.waybill.definition.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.definition.destination.Secret;
import dev.waybill.definition.library.Library;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Workflow;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The setup in force. A reload replaces it whole, so whoever reads it once sees one consistent version. */
public final class LiveSetup {
    public static final String ADMIN = "admin";

    private final Home home;
    private final List<String> arguments;
    private final Supplier<String> adminToken;
    private final Map<Secret, Instant> lastUses = new ConcurrentHashMap<>();
    private volatile Setup current;

    /** @param adminToken the token of the one admin that a home without clients gets */
    public LiveSetup(Home home, List<String> arguments, Setup first, Supplier<String> adminToken) {
        this.home = home;
        this.arguments = List.copyOf(arguments);
        this.adminToken = adminToken;
        this.current = withAdmin(first, adminToken);
    }

    public Setup get() {
        return current;
    }

    public Library library() throws InvalidHomeException {
        return home.library();
    }

    public Settings settings() {
        return current.settings();
    }

    /** What the home says now. It is not in force until it is adopted. */
    public Setup reread() throws InvalidHomeException {
        return withAdmin(home.read(arguments), adminToken);
    }

    public void adopt(Setup setup) {
        current = setup;
        lastUses.keySet()
                .retainAll(setup.settings().clients().values().stream()
                        .flatMap(client -> client.tokens().stream())
                        .collect(Collectors.toSet()));
    }

    /** The client that has this token. The comparison takes the same time however much of a guess is right. */
    public Optional<Client> authenticate(String token) {
        byte[] given = token.getBytes(UTF_8);
        for (Client client : settings().clients().values()) {
            for (Secret own : client.tokens()) {
                if (MessageDigest.isEqual(given, own.reveal().getBytes(UTF_8))) {
                    lastUses.put(own, Instant.now());
                    return Optional.of(client);
                }
            }
        }
        return Optional.empty();
    }

    /** On this node, since it started. */
    public Optional<Instant> lastUseOf(Secret token) {
        return Optional.ofNullable(lastUses.get(token));
    }

    /** Whether a step sends messages to this queue, which makes it no place for agents or their replies. */
    public boolean isStepQueue(String queue) {
        return current.workflows().values().stream()
                .flatMap(Workflow::actions)
                .anyMatch(action ->
                        action.call() instanceof Call.Jms jms && jms.queue().equals(queue));
    }

    private static Setup withAdmin(Setup setup, Supplier<String> token) {
        Settings given = setup.settings();
        if (!given.clients().isEmpty()) {
            return setup;
        }
        var admin = new Client(
                ADMIN,
                List.of(new Secret(token.get())),
                Client.Role.ADMIN,
                Set.of(),
                Set.of(),
                Set.of(),
                Set.of(),
                Budget.NONE,
                null);
        var settings = new Settings(
                given.publicUrl(),
                given.broker(),
                given.lease(),
                given.lifetimes(),
                given.catchUp(),
                given.encryptionKeys(),
                given.pools(),
                Map.of(ADMIN, admin),
                given.teams(),
                given.destinations(),
                given.policies(),
                given.canaries(),
                given.vars(),
                given.proxy(),
                given.oidc());
        return new Setup(
                settings,
                setup.workflows(),
                setup.workflowFiles(),
                setup.recipes(),
                setup.guards(),
                setup.sources(),
                setup.camelRoutes(),
                setup.properties(),
                setup.digests());
    }
}

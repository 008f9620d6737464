package dev.waybill.node.embedded.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.ledger.database.LedgerAddress;
import dev.waybill.node.embedded.DataFolder;
import dev.waybill.node.embedded.Disk;
import dev.waybill.node.embedded.DoomedWaybill;
import dev.waybill.node.embedded.StartException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.FileSystemUtils;

@Tag("slow")
public class EmbeddedPostgresIT {
    /** What a first start leaves. A copy of it saves each test an initdb. */
    private static Path afterAFirstStart;

    @TempDir
    Path temp;

    private Path folder;

    @BeforeAll
    static void startOnce(@TempDir Path shared) throws IOException {
        Disk.permit(shared, "rwxr-xr-x");
        afterAFirstStart = shared.resolve("first home/data");
        try (DataFolder data = DataFolder.lock(afterAFirstStart)) {
            EmbeddedPostgres.start(data).close();
        }
    }

    @BeforeEach
    void copyItToAHomeWithSpacesInItsPath() throws IOException {
        Disk.permit(temp, "rwxr-xr-x");
        folder = Files.createDirectories(temp.resolve("my home/data"));
        FileSystemUtils.copyRecursively(afterAFirstStart.resolve("postgres"), folder.resolve("postgres"));
        Files.copy(afterAFirstStart.resolve("postgres.password"), folder.resolve("postgres.password"));
    }

    @Test
    void itIsDurableAndOpenOnlyToItsPasswordOnLoopback() {
        try (DataFolder data = DataFolder.lock(folder);
                EmbeddedPostgres postgres = EmbeddedPostgres.start(data)) {
            assertThat(Stream.of(
                                    "fsync",
                                    "synchronous_commit",
                                    "listen_addresses",
                                    "unix_socket_directories",
                                    "server_encoding")
                            .map(setting -> ask(postgres, "SHOW " + setting)))
                    .containsExactly("on", "on", "127.0.0.1", "", "UTF8");
            assertThat(ask(postgres, "SELECT DISTINCT auth_method FROM pg_hba_file_rules"))
                    .isEqualTo("scram-sha-256");
            assertThatThrownBy(() -> dataSource(postgres)
                            .getConnection(postgres.address().username(), "wrong"))
                    .hasMessageContaining("password authentication failed");
        }
    }

    @Test
    void aTerminalsInterruptCannotReachItAndClosingLeavesNoProcess() throws Exception {
        try (DataFolder data = DataFolder.lock(folder)) {
            EmbeddedPostgres postgres = EmbeddedPostgres.start(data);
            ProcessHandle postmaster = postmaster();
            List<ProcessHandle> workers = postmaster.children().toList();
            String processGroup = Program.of("ps", "-o", "pgid=", "-p", Long.toString(postmaster.pid()))
                    .run();

            try (Connection open = dataSource(postgres).getConnection()) {
                postgres.close();
                assertThat(open.isValid(5)).isFalse();
            }

            assertThat(processGroup).isEqualTo(Long.toString(postmaster.pid()));
            assertThat(postmaster.isAlive()).isFalse();
            assertThat(workers).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void itsLogHoldsItsOwnTroubleButNoValues(CapturedOutput output) {
        try (DataFolder data = DataFolder.lock(folder);
                EmbeddedPostgres postgres = EmbeddedPostgres.start(data)) {
            assertThatThrownBy(() -> jdbc(postgres)
                            .sql("SELECT CAST(? AS int)")
                            .param("card-4242")
                            .query()
                            .singleRow())
                    .hasMessageContaining("card-4242");
            jdbc(postgres)
                    .sql("DO $$ BEGIN RAISE LOG 'the disk is slow'; END $$")
                    .update();

            await().until(() -> output.getAll().contains("the disk is slow"));
            assertThat(output.getAll()).doesNotContain("card-4242");
        }
    }

    @Test
    void oneThatDiesComesBackAtItsAddressWithItsCommits() throws IOException {
        try (DataFolder data = DataFolder.lock(folder);
                EmbeddedPostgres postgres = EmbeddedPostgres.start(data)) {
            JdbcClient client = jdbc(postgres);
            client.sql("CREATE TABLE notes AS SELECT 'committed' AS note").update();
            ProcessHandle first = postmaster();

            first.destroyForcibly();
            first.onExit().join();

            await().atMost(Duration.ofSeconds(30))
                    .ignoreExceptions()
                    .until(client.sql("SELECT note FROM notes").query(String.class)::single, "committed"::equals);
            assertThat(postmaster()).isNotEqualTo(first);
        }
    }

    @Test
    void theOrphanOfAKilledWaybillIsReplacedAndItsCommitsStand() throws Exception {
        Process waybill = DoomedWaybill.start(folder);
        ProcessHandle orphan = postmaster();
        try {
            assertThatThrownBy(() -> DataFolder.lock(folder)).hasMessageContaining("already in use");
        } finally {
            waybill.toHandle().destroyForcibly();
            waybill.waitFor();
        }
        assertThat(orphan.isAlive()).isTrue();

        assertThat(startAndAsk("SELECT note FROM notes")).isEqualTo("committed");
        assertThat(orphan.info().commandLine()).isEmpty();
    }

    @Test
    void whenEverythingWasKilledAStrangerWithTheOldPidIsLeftAlone() throws Exception {
        Process waybill = DoomedWaybill.start(folder);
        Stream.concat(Stream.of(waybill.toHandle()), waybill.descendants())
                .toList()
                .forEach(ProcessHandle::destroyForcibly);
        waybill.waitFor();
        Process stranger = new ProcessBuilder("sleep", "600")
                .directory(folder.resolve("postgres").toFile())
                .start();
        try {
            Path pidFile = folder.resolve("postgres/postmaster.pid");
            Files.writeString(pidFile, Files.readString(pidFile).replaceFirst("\\d+", Long.toString(stranger.pid())));

            assertThat(startAndAsk("SELECT note FROM notes")).isEqualTo("committed");
            assertThat(stranger.isAlive()).isTrue();
        } finally {
            stranger.destroy();
        }
    }

    @Test
    void aCopyOfARunningHomeLeavesTheOriginalAlone() throws Exception {
        try (DataFolder data = DataFolder.lock(folder);
                EmbeddedPostgres original = EmbeddedPostgres.start(data)) {
            Path copy = Files.createDirectories(temp.resolve("copy/postgres"));
            Files.copy(folder.resolve("postgres/postmaster.pid"), copy.resolve("postmaster.pid"));

            PostgresShutdown.stopOrphan(copy);

            assertThat(copy).isEmptyDirectory();
            assertThat(ask(original, "SELECT 'serving'")).isEqualTo("serving");
        }
    }

    @Test
    void anUnpackingAndAnInitdbThatWereCutShortAreDoneAgain() throws IOException {
        FileSystemUtils.deleteRecursively(folder);
        Path halfUnpacked = Files.createDirectories(folder.resolve("programs/draft/bin"));
        Files.writeString(halfUnpacked.resolve("postgres"), "half a program");
        Path halfCreated = Files.createDirectories(folder.resolve("initdb-1/cluster"));
        Files.writeString(halfCreated.resolve("PG_VERSION"), "17");
        Path uselessCache = Files.createFile(temp.resolve("cache"));

        try (DataFolder data = DataFolder.lock(folder);
                EmbeddedPostgres postgres = startAs(PostgresAccount.forFolder(data.path()), data, uselessCache)) {
            assertThat(ask(postgres, "SELECT 'serving'")).isEqualTo("serving");
            assertThat(halfUnpacked).doesNotExist();
            assertThat(halfCreated).doesNotExist();
        }
    }

    @Test
    void aDamagedClusterIsReportedAndNeverReplaced() throws IOException {
        FileSystemUtils.deleteRecursively(folder);
        Path precious = Files.writeString(
                Files.createDirectories(folder.resolve("postgres")).resolve("precious"), "runs");

        assertThatThrownBy(() -> startAndAsk("SELECT 1"))
                .isInstanceOf(StartException.class)
                .hasMessageContaining("did not start")
                .hasMessageNotContaining("\n");
        assertThat(precious).hasContent("runs");
    }

    @Test
    void itRefusesToServeWithoutDurableCommitsOrWithoutItsPassword() throws IOException {
        try (DataFolder data = DataFolder.lock(folder);
                EmbeddedPostgres postgres = EmbeddedPostgres.start(data)) {
            jdbc(postgres)
                    .sql("ALTER DATABASE postgres SET synchronous_commit = off")
                    .update();
        }
        assertThatThrownBy(() -> startAndAsk("SELECT 1")).hasMessageContaining("synchronous_commit is turned off");

        Files.delete(folder.resolve("postgres.password"));
        assertThatThrownBy(() -> startAndAsk("SELECT 1")).hasMessageContainingAll("postgres.password", "backup");
        assertThat(folder.resolve("postgres/postmaster.pid")).doesNotExist();
    }

    @Test
    void rootWithoutUserNamespacesRunsItAsNobodyWhereTheFoldersAllow() throws IOException {
        assumeTrue(PostgresAccount.currentUid() == 0 && PostgresAccount.NOBODY.canEnter(temp));
        FileSystemUtils.deleteRecursively(folder);
        try (DataFolder data = DataFolder.lock(folder);
                EmbeddedPostgres postgres =
                        startAs(PostgresAccount.nobodyIn(data.path()), data, temp.resolve("cache"))) {
            jdbc(postgres)
                    .sql("CREATE TABLE notes AS SELECT 'committed' AS note")
                    .update();
            assertThat(Files.getAttribute(folder.resolve("postgres/postmaster.pid"), "unix:uid"))
                    .isEqualTo(65534);
        }
        assertThat(startAndAsk("SELECT note FROM notes")).isEqualTo("committed");

        Disk.permit(temp, "rwx------");
        assertThatThrownBy(() -> PostgresAccount.nobodyIn(folder)).hasMessageContaining("ordinary user");
    }

    @Test
    void anotherPlatformIsToldHowToPointAtAPostgres() {
        assertThatThrownBy(() -> PostgresArchive.forPlatform("Windows 11", "amd64"))
                .isInstanceOf(StartException.class)
                .hasMessageContainingAll("Windows 11", "spring.datasource.url");
    }

    private ProcessHandle postmaster() throws IOException {
        return new PidFile(folder.resolve("postgres")).process().orElseThrow();
    }

    private String startAndAsk(String query) {
        try (DataFolder data = DataFolder.lock(folder);
                EmbeddedPostgres postgres = EmbeddedPostgres.start(data)) {
            return ask(postgres, query);
        }
    }

    @Test
    void aPortThatTheNodeNeedsIsPassedOver() throws IOException {
        var offered = new ArrayList<Integer>();

        int chosen = Postmaster.freePort(port -> offered.add(port) && offered.size() < 3);

        assertThat(offered).doesNotHaveDuplicates().hasSize(3).endsWith(chosen);
    }

    private static EmbeddedPostgres startAs(PostgresAccount account, DataFolder data, Path cache) throws IOException {
        return EmbeddedPostgres.start(
                data,
                PostgresPrograms.install(PostgresArchive.forThisPlatform(), account, cache, data.path()),
                Set.of());
    }

    private static String ask(EmbeddedPostgres postgres, String query) {
        return jdbc(postgres).sql(query).query(String.class).single();
    }

    private static JdbcClient jdbc(EmbeddedPostgres postgres) {
        return JdbcClient.create(dataSource(postgres));
    }

    public static DataSource dataSource(EmbeddedPostgres postgres) {
        LedgerAddress address = postgres.address();
        return new DriverManagerDataSource(address.url(), address.username(), address.revealedPassword());
    }
}

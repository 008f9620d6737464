package dev.waybill.entry.source;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.waybill.definition.source.MoveFolder;
import dev.waybill.service.Document;
import dev.waybill.support.json.Json;
import dev.waybill.support.memory.JsonCost;
import dev.waybill.support.memory.Memory;
import dev.waybill.support.memory.NoRoomException;
import dev.waybill.support.memory.Share;
import dev.waybill.support.text.Encoding;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.camel.Exchange;
import org.apache.camel.LoggingLevel;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.component.file.GenericFileExclusiveReadLockStrategy;
import org.apache.camel.component.file.GenericFileOperations;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Lets Camel have a file once its writer is done, and on one node at a time. A file counts as done when this node has seen it stay the same for a while; its own
 * time would not tell, since copying can keep it. The lock is the system's, so it ends with a node that is killed.
 */
final class FolderLock implements GenericFileExclusiveReadLockStrategy<File> {
    private static final Duration QUIET = Duration.ofSeconds(1);

    /** For a file that is not whole JSON, which may be a writer's pause. */
    private static final Duration QUIET_IF_UNFINISHED = Duration.ofSeconds(10);

    /** What browsers, editors, transfer programs and Windows leave in a folder. Camel itself passes over hidden files. */
    private static final Pattern NO_MESSAGE = Pattern.compile(
            "(?i).*(\\.(tmp|temp|part|partial|filepart|crdownload|swp)|~)|~\\$.*|#.*#|thumbs\\.db|desktop\\.ini");

    private static final int MOST_WATCHED = 10_000;
    private static final String LOCK = "WaybillLock";
    private static final String STAMP = "WaybillStamp";

    private record Stamp(
            long size, FileTime modified, @Nullable Object key) {
        static Optional<Stamp> of(Path file) {
            try {
                var now = Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                return Optional.of(now)
                        .filter(BasicFileAttributes::isRegularFile)
                        .map(same -> new Stamp(now.size(), now.lastModifiedTime(), now.fileKey()));
            } catch (IOException gone) {
                return Optional.empty();
            }
        }
    }

    private record Seen(Stamp stamp, Instant since) {}

    private final Cache<Path, Seen> watched = Caffeine.newBuilder()
            .maximumSize(MOST_WATCHED)
            .executor(Runnable::run)
            .build();
    private final Path root;
    private final MoveFolder taken;
    private final Path locks;
    private final InstantSource clock;
    private final Memory memory;
    private final Consumer<Throwable> failures;

    private FolderLock(
            Path folder, MoveFolder taken, InstantSource clock, Memory memory, Consumer<Throwable> failures) {
        this.root = folder;
        this.taken = taken;
        this.locks = folder.resolve(".waybill.lock");
        this.clock = clock;
        this.memory = memory;
        this.failures = failures;
    }

    static void install(
            FileEndpoint endpoint,
            MoveFolder taken,
            InstantSource clock,
            Memory memory,
            BooleanSupplier heldUp,
            Consumer<Throwable> failures) {
        var lock = new FolderLock(endpoint.getFile().toPath(), taken, clock, memory, failures);
        endpoint.setFilter(file -> file.isDirectory()
                ? !Files.isSymbolicLink(pathOf(file)) && !taken.is(pathOf(file), lock.root)
                : !NO_MESSAGE.matcher(file.getFileNameOnly()).matches()
                        && lock.canName(file.getFile())
                        && lock.isQuiet(pathOf(file), QUIET)
                        && !heldUp.getAsBoolean());
        endpoint.setExclusiveReadLockStrategy(lock);
    }

    /** Camel removes a file by its name, so one that has been written again meanwhile must fail, and be read again. */
    static void requireUnchanged(Exchange exchange) throws IOException {
        if (exchange.getProperty(STAMP) instanceof Stamp read
                && exchange.getMessage().getBody() instanceof GenericFile<?> file
                && !Stamp.of(pathOf(file)).orElse(read).equals(read)) {
            throw new IOException(file.getFileName() + " changed while it was taken, and is read again");
        }
    }

    /** Its dead letter has only its start, so it must not be deleted. */
    static void spareIfTooLarge(Exchange exchange) throws IOException {
        if (exchange.getProperty(STAMP) instanceof Stamp read
                && read.size() > Document.MAX_BYTES
                && exchange.getFromEndpoint() instanceof FileEndpoint folder
                && folder.isDelete()
                && exchange.getMessage().getBody() instanceof GenericFile<?> file) {
            Path kept = Files.createDirectories(pathOf(file).resolveSibling(".camel"))
                    .resolve(file.getFileNameOnly());
            if (Files.exists(kept) && Files.mismatch(kept, pathOf(file)) >= 0) {
                kept = kept.resolveSibling(UUID.randomUUID() + "-" + file.getFileNameOnly());
            }
            Files.copy(pathOf(file), kept, StandardCopyOption.REPLACE_EXISTING, LinkOption.NOFOLLOW_LINKS);
        }
    }

    static Path pathOf(GenericFile<?> file) {
        return Path.of(file.getAbsoluteFilePath());
    }

    /** Camel takes a backslash for a folder's end, and Java cannot open a file whose name it could not decode. */
    private boolean canName(File file) {
        String name = file.getName();
        boolean can = !name.contains("\\") && (name.indexOf('\uFFFD') < 0 || file.exists());
        if (!can) {
            failures.accept(new IOException(
                    name + " is left, since its name has a backslash or is not in the node's encoding; rename it"));
        }
        return can;
    }

    private boolean isQuiet(Path file, Duration time) {
        Stamp stamp = Stamp.of(file).orElse(null);
        Seen seen = watched.getIfPresent(file);
        if (stamp != null && (seen == null || !seen.stamp().equals(stamp))) {
            watched.put(file, new Seen(stamp, clock.instant()));
            return false;
        }
        return stamp != null
                && seen != null
                && !clock.instant().isBefore(seen.since().plus(time));
    }

    @Override
    public boolean acquireExclusiveReadLock(
            GenericFileOperations<File> operations, GenericFile<File> file, Exchange exchange) throws IOException {
        Path path = pathOf(file);
        try {
            requireNoLink(path);
            requireNoLink(taken.forFile(path, root));
            FileChannel channel = FileChannel.open(
                    locks, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
            exchange.setProperty(LOCK, channel);
            // Each name has a byte of its own, so a node that is stuck holds up one file.
            if (channel.tryLock(file.getRelativeFilePath().hashCode() & Integer.MAX_VALUE, 1, false) != null
                    && isDone(path)) {
                exchange.setProperty(
                        STAMP,
                        Optional.ofNullable(watched.asMap().remove(path))
                                .map(Seen::stamp)
                                .orElse(null));
                return true;
            }
        } catch (OverlappingFileLockException | NoSuchFileException taken) {
            // Another source or another node has it.
        } catch (IOException | NoRoomException failure) {
            failures.accept(failure);
        }
        release(exchange);
        return false;
    }

    /** Whoever may write to the folder must not get the source to read, or to write, anywhere else. */
    private void requireNoLink(Path inside) throws IOException {
        for (Path part = inside; part != null && part.startsWith(root) && !part.equals(root); part = part.getParent()) {
            if (Files.isSymbolicLink(part)) {
                throw new IOException(root.relativize(part) + " is a symbolic link, and a source follows none");
            }
        }
    }

    private boolean isDone(Path file) throws IOException {
        try (Share share = memory.open(Memory.Claimant.CHORE)) {
            share.admit(file, JsonCost.atMost(Math.min(Files.size(file), Document.MAX_BYTES)));
            boolean whole = Json.parse(Encoding.decode(Messages.startOf(file)))
                    .filter(JsonNode::isContainer)
                    .isPresent();
            return isQuiet(file, whole ? QUIET : QUIET_IF_UNFINISHED);
        }
    }

    private static void release(Exchange exchange) throws IOException {
        if (exchange.removeProperty(LOCK) instanceof FileChannel channel) {
            channel.close();
        }
    }

    @Override
    public void releaseExclusiveReadLockOnAbort(
            GenericFileOperations<File> operations, GenericFile<File> file, Exchange exchange) throws IOException {
        release(exchange);
    }

    @Override
    public void releaseExclusiveReadLockOnRollback(
            GenericFileOperations<File> operations, GenericFile<File> file, Exchange exchange) throws IOException {
        release(exchange);
    }

    @Override
    public void releaseExclusiveReadLockOnCommit(
            GenericFileOperations<File> operations, GenericFile<File> file, Exchange exchange) throws IOException {
        release(exchange);
    }

    // Camel's own read locks need these.

    @Override
    public void prepareOnStartup(GenericFileOperations<File> operations, GenericFileEndpoint<File> endpoint) {}

    @Override
    public void setTimeout(long timeout) {}

    @Override
    public void setCheckInterval(long interval) {}

    @Override
    public void setReadLockLoggingLevel(LoggingLevel level) {}

    @Override
    public void setMarkerFiler(boolean marker) {}

    @Override
    public void setDeleteOrphanLockFiles(boolean delete) {}
}

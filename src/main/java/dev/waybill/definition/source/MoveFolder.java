package dev.waybill.definition.source;

import java.nio.file.Path;
import org.apache.commons.lang3.StringUtils;

/**
 * Where a folder source puts the files that it has taken, by Camel's rules for {@code move}.
 *
 * @param besideEachFile whether the path is relative to each file's own folder, rather than to the source's
 */
public record MoveFolder(Path path, boolean besideEachFile) {
    private static final String PARENT = "${file:parent}/";

    /** @throws IllegalArgumentException with advice, if the source could not tell the files that it has taken from new ones */
    public static MoveFolder of(EndpointUri uri) {
        String move = uri.option("move").orElse(".camel").replace("$simple{", "${");
        String rest = move.startsWith(PARENT) ? move.substring(PARENT.length()) : move;
        String fixed = rest.contains("${") ? StringUtils.substringBefore(rest, "${") : rest + "/";
        Path path = Path.of(fixed.substring(0, fixed.lastIndexOf('/') + 1)).normalize();
        Path root = Path.of(uri.path());
        boolean hidden = fixed.matches("\\.[^./].*");
        boolean outOfReach =
                uri.option("recursive").filter(Boolean::parseBoolean).isEmpty() && rest.matches("[^/]*\\$\\{[^/]*/.*");
        if (root.resolve(path).normalize().equals(root) && !hidden && !outOfReach) {
            throw new IllegalArgumentException(
                    "the source would read the files that it has moved; begin move with a folder, as in move=done/${file:name}");
        }
        return new MoveFolder(path, !path.isAbsolute() && (!move.contains("${") || move.startsWith(PARENT)));
    }

    /** Whether this folder, below the source's, holds files that were taken. */
    public boolean is(Path folder, Path root) {
        return (besideEachFile && !path.toString().isEmpty())
                ? folder.endsWith(path.toString().replaceFirst("^(\\.\\./)+", ""))
                : folder.equals(root.resolve(path).normalize());
    }

    public Path forFile(Path file, Path root) {
        return (besideEachFile ? file.resolveSibling(path) : root.resolve(path)).normalize();
    }
}

package dev.waybill.entry.access;

import java.util.List;

/**
 * What a token can be for: the API, the MCP endpoint, or one guard.
 *
 * @param path empty for the API, and for a guard on a port of its own
 * @param aliases its other URLs
 */
record Resource(String origin, String path, List<String> aliases) {
    static final String WELL_KNOWN = "/.well-known/oauth-protected-resource";

    String url() {
        return origin + path;
    }

    String metadataUrl() {
        return origin + WELL_KNOWN + path;
    }
}

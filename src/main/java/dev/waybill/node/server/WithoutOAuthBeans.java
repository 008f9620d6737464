package dev.waybill.node.server;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;

/** Spring Security sets up beans for its OAuth 2 client whenever it finds that library. Waybill uses none, so no start pays for them. */
class WithoutOAuthBeans implements AutoConfigurationImportFilter {
    private static final String UNWANTED =
            "org.springframework.security.config.annotation.web.configuration.OAuth2ClientConfiguration";

    @Override
    public boolean[] match(@Nullable String[] candidates, AutoConfigurationMetadata metadata) {
        var kept = new boolean[candidates.length];
        for (int i = 0; i < kept.length; i++) {
            kept[i] = !UNWANTED.equals(candidates[i]);
        }
        return kept;
    }
}

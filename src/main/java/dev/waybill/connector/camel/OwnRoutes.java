package dev.waybill.connector.camel;

import org.apache.camel.model.RouteDefinition;

/** Waybill's routes share their Camel with the home's, and take on nothing that is meant for those. */
public final class OwnRoutes {
    /** Camel applies a configuration that has no id to each route that names none. */
    private static final String NO_CONFIGURATION = "waybill/none";

    private OwnRoutes() {}

    public static RouteDefinition own(RouteDefinition route, String id) {
        return route.routeId(id).routeConfigurationId(NO_CONFIGURATION).streamCache("false");
    }
}

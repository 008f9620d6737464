package dev.waybill.benchmark;

import java.io.IOException;
import java.time.Duration;
import tools.jackson.databind.JsonNode;

/** A client that has one request outstanding at a time. */
interface Caller extends AutoCloseable {
    Duration PATIENCE = Duration.ofMinutes(2);

    /** Returns the run once it has ended or needs review. */
    JsonNode submit(Job job) throws Exception;

    @Override
    void close() throws IOException;
}

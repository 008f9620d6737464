package dev.waybill.core.mask;

import static java.util.Objects.requireNonNull;

import dev.waybill.core.report.RunLabels;
import dev.waybill.core.request.Request;
import dev.waybill.core.review.Case;
import dev.waybill.core.run.Answer;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.Finding;
import dev.waybill.core.run.Operation;
import dev.waybill.core.run.Run;
import dev.waybill.core.run.RunHistory;
import dev.waybill.support.json.Json;
import dev.waybill.support.json.MaskedNames;
import dev.waybill.support.text.Moments;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Gathers the values that masked fields have anywhere in a run, including the parts that no report shows. */
final class MaskedValueCollector {
    private static final Set<String> COMMON = Set.of("true", "false", "null");
    private static final Pattern TIME = Pattern.compile("\\s*+\\d{4}-\\d\\d-\\d\\d[Tt ]");

    private final MaskedFields fields;
    private final Base64Text base64 = new Base64Text();
    private final Set<String> values = new HashSet<>();

    MaskedValueCollector(MaskedFields fields) {
        this.fields = fields;
    }

    MaskedValues values() {
        return new MaskedValues(values);
    }

    MaskedValueCollector from(Run run) {
        from(run.accepted().input());
        Optional.ofNullable(run.accepted().vars()).ifPresent(this::from);
        Optional.ofNullable(run.accepted().tenant()).ifPresent(tenant -> from(MaskedNames.TENANT, Json.string(tenant)));
        RunLabels.of(run).forEach((name, value) -> from(name, Json.string(value)));
        Entry.ChildOf.Inherited inherited = run.family().inherited();
        inherited
                .masked()
                .forEach(name -> keep(requireNonNull(inherited.labels().get(name))));
        run.lists().values().forEach(this::from);
        for (RunHistory.Basis earlier : run.history().bases()) {
            from(earlier.accepted().input());
            earlier.lists().values().forEach(this::from);
            earlier.sets().values().forEach(set -> from(set.result()));
        }
        run.signals().values().forEach(signal -> from(signal.body()));
        if (run.ended() != null) {
            from(run.ended().output());
        }
        for (Operation operation : run.operations().values()) {
            from(operation.frozen().request());
            from(operation.result());
            operation.attempts().forEach(attempt -> from(attempt.known()));
        }
        // A request that has been revised lives on in its case.
        run.cases().forEach(this::from);
        return this;
    }

    MaskedValueCollector from(JsonNode json) {
        if (json.isString()) {
            from(json.stringValue());
        } else if (json.isObject()) {
            json.forEachEntry(this::from);
        } else {
            json.forEach(this::from);
        }
        return this;
    }

    MaskedValueCollector from(String text) {
        Stream.concat(Stream.of(text), base64.readingsOf(text).orElse(List.of()).stream())
                .forEach(reading ->
                        fields.findValues(Decoded.layersOf(reading), (layer, value) -> keep(value.of(layer.text()))));
        return this;
    }

    private void from(String name, JsonNode value) {
        if (fields.include(name)) {
            keep(value);
        } else {
            from(value);
        }
    }

    private void from(Case found) {
        from(found.request());
        Optional.ofNullable(found.opened().review()).ifPresent(review -> from(review.show()));
        Optional.ofNullable(found.resolution()).map(Entry.CaseResolved::edit).ifPresent(edit -> keep(edit.secrets()));
    }

    private void from(Answer answer) {
        if (answer.response() != null) {
            from(answer.response());
        }
        if (answer.masked() != null) {
            answer.masked().forEach(this::keep);
        }
        if (answer.finding() instanceof Finding.Done done) {
            from(done.result());
        } else if (answer.finding() instanceof Finding.Failed failed) {
            from(failed.result());
        } else if (answer.finding() != null && answer.finding().questioned() != null) {
            answer.finding().questioned().shown().forEach(this::from);
        }
    }

    private void from(@Nullable Request request) {
        if (request instanceof Request.Http http) {
            http.headers().forEach((name, value) -> from(name, Json.string(value)));
        }
        if (request != null) {
            request.parts().values().forEach(this::from);
        }
    }

    private void keep(JsonNode value) {
        if (value.isString()) {
            keep(value.stringValue());
        } else if (value.isNumber()) {
            keep(Json.asText(value));
            keep(Json.canonical(value));
        } else {
            value.forEach(this::keep);
        }
    }

    private void keep(String value) {
        if (!COMMON.contains(value)) {
            values.add(value);
        }
        if (TIME.matcher(value).lookingAt()) {
            keepInUtc(value.strip());
        }
    }

    /** That is how a wait gives the time that it ends. */
    private void keepInUtc(String time) {
        Moments.parse(time)
                .ifPresent(moment ->
                        values.add(moment.truncatedTo(ChronoUnit.MICROS).toString()));
    }
}

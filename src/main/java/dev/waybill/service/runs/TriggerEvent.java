package dev.waybill.service.runs;

import static dev.waybill.service.Refusal.Kind.INVALID;
import static java.util.Objects.requireNonNull;

import dev.waybill.core.mask.Mask;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.expression.EvaluationException;
import dev.waybill.definition.expression.Scope;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.trigger.Trigger;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.service.Document;
import dev.waybill.service.Refusal;
import dev.waybill.support.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A webhook's event, or a run that has ended, on its way to one workflow, as it arrives or from a dead letter.
 *
 * @param id of the run that it may start
 */
public record TriggerEvent(Trigger.Origin origin, String source, String workflow, String id, JsonNode event) {

    private static final Set<String> AS_THEY_ARE = Set.of("input", "output");

    /** The event that this client's dead letter holds, if it holds one. */
    public static Optional<TriggerEvent> inLetter(String client, byte[] body) {
        return Stream.of(Trigger.Origin.values())
                .filter(origin -> client.startsWith(prefixOf(origin)))
                .findFirst()
                .flatMap(origin -> {
                    Document letter = Document.read(body);
                    return letter.any("event")
                            .map(event -> new TriggerEvent(
                                    origin,
                                    client.substring(prefixOf(origin).length()),
                                    letter.text("workflow").orElse(""),
                                    letter.text("id").orElse(""),
                                    event));
                });
    }

    private static String prefixOf(Trigger.Origin origin) {
        return Trigger.CLIENT + origin.word() + ":";
    }

    public String client() {
        return prefixOf(origin) + source;
    }

    /** It holds the event rather than an input, so that a replay goes by the triggers as they are then. */
    public JsonNode letter() {
        return named().set("event", event);
    }

    /** The request of the first trigger that takes it. It throws the {@link Refusal} that says why one cannot. */
    public Optional<Submission> requestIn(Setup live) {
        Workflow found = live.workflows().get(workflow);
        Scope scope = Scope.EMPTY.with(origin.variable(), event);
        String field = "when";
        try {
            for (Trigger.Event trigger :
                    found == null ? List.<Trigger.Event>of() : found.triggersFor(origin, Destination.baseOf(source))) {
                if (trigger.when() == null || trigger.when().holdsUnlessMissing(scope)) {
                    field = "input";
                    requireNothingHidden(trigger);
                    Submission request =
                            Submission.of(named().set("input", trigger.input().evaluate(scope)));
                    boolean inherits = origin == Trigger.Origin.ENDED
                            && requireNonNull(found).tenant() == null;
                    return Optional.of(
                            inherits ? request.inheriting(event.path("tenant").stringValue(null)) : request);
                }
            }
            return Optional.empty();
        } catch (EvaluationException e) {
            throw INVALID.because("the trigger's \"%s\" cannot be evaluated for this event: %s"
                    .formatted(
                            field, Mask.of(requireNonNull(found).mask(), event).sentence(e.reason())));
        }
    }

    /** Of a run that has ended, only some fields have their real values. */
    private void requireNothingHidden(Trigger.Event trigger) throws EvaluationException {
        boolean hidden = trigger.input()
                .mentions()
                .filter(mention -> mention.variable() == Variable.ENDED
                        && !mention.tested()
                        && !AS_THEY_ARE.contains(String.valueOf(mention.field())))
                .flatMap(mention -> mention.access().in(event))
                .anyMatch(value -> value.stringValue("").equals(Mask.HIDDEN));
        if (hidden) {
            throw new EvaluationException(
                    "it reads a value that the mask has replaced; take that from ended.input or ended.output");
        }
    }

    private ObjectNode named() {
        return Json.object().put("workflow", workflow).put("id", id);
    }
}

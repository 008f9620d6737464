package dev.waybill.service.triggers;

import dev.waybill.definition.config.LiveSetup;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.destination.Destination;
import dev.waybill.definition.trigger.Trigger;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.service.runs.TriggerEvent;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Starts one run of each workflow that has a trigger for a verified event. */
@Component
public class WebhookTriggers {
    private final TriggeredRuns runs;
    private final LiveSetup setup;

    WebhookTriggers(TriggeredRuns runs, LiveSetup setup) {
        this.runs = runs;
        this.setup = setup;
    }

    /**
     * Returns once each run, or its dead letter, is durable. Until then the sender has no answer, and so sends it again.
     *
     * @param destination with the tenant that the event is about, if that is known
     * @param id what stays the same when the event is sent again
     */
    public void fire(String destination, String id, JsonNode json) {
        Setup live = setup.get();
        for (Workflow workflow : live.workflows().values()) {
            if (!workflow.triggersFor(Trigger.Origin.WEBHOOK, Destination.baseOf(destination))
                    .isEmpty()) {
                runs.withIdFor(workflow.name(), destination + " " + id, run -> {
                    var event = new TriggerEvent(Trigger.Origin.WEBHOOK, destination, workflow.name(), run, json);
                    runs.start(event.client(), event.letter(), () -> event.requestIn(live));
                });
            }
        }
    }
}

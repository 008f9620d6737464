package dev.waybill.engine.session;

import dev.waybill.core.report.Audience;
import dev.waybill.core.report.RunReport;
import dev.waybill.core.run.Entry;
import dev.waybill.core.run.ReplyAddress;
import dev.waybill.core.run.Run;
import dev.waybill.definition.config.Setup;
import dev.waybill.definition.workflow.Workflow;
import dev.waybill.ledger.log.Append;
import dev.waybill.ledger.outbox.Outgoing;
import dev.waybill.support.json.Json;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** What the append that ends a run has to tell the workflows that have a trigger for that. */
final class EndNotices {
    private EndNotices() {}

    /** @param room for the payloads of all of them together, in bytes */
    static List<Outgoing> of(Append append, Setup setup, long room) {
        Run run = append.after();
        Entry.Ended end = run.ended();
        if (end == null || append.entries().stream().noneMatch(Entry.Ended.class::isInstance)) {
            return List.of();
        }
        List<String> followers = setup.workflows().values().stream()
                .filter(workflow -> !workflow.triggers().isEmpty()
                        && workflow.followed().contains(run.workflow().name()))
                .map(Workflow::name)
                .toList();
        if (followers.isEmpty()) {
            return List.of();
        }
        ObjectNode ended = Json.MAPPER.valueToTree(RunReport.of(run, false, Audience.AGENTS, room / followers.size()));
        // A follower has to act on the real values. It hides them as this workflow does.
        ended.set("input", run.accepted().input());
        Optional.ofNullable(run.accepted().tenant()).ifPresent(tenant -> ended.put("tenant", tenant));
        if (ended.hasNonNull("output")) {
            ended.set("output", end.output());
        }
        String body = Json.write(ended);
        return followers.stream()
                .<Outgoing>map(name -> new Outgoing.Message(
                        new ReplyAddress(ReplyAddress.TRIGGERS, ReplyAddress.Kind.TRIGGER, name, run.id()), body, null))
                .toList();
    }
}

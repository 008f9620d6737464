package dev.waybill.definition.parser;

import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Call;

/** Something that a line of a workflow file expects of the home around it. */
public sealed interface Dependency {
    int line();

    /** That no other file has taken the workflow's name. */
    record OnName(int line, String name) implements Dependency {}

    /** That the call's destination exists and is of the call's kind, and that its Camel route exists. */
    record OnTarget(int line, Call call) implements Dependency {}

    /** That a route or a message was not meant to take the {@code to} of its {@code parallel}, which it does not. */
    record OnOwnTo(int line, String inherited) implements Dependency {}

    /** That the workflow which a step runs exists, and never comes back to this one. */
    record OnChild(int line, String name) implements Dependency {}

    /** That the workflow whose ends start this one exists, and that this one never leads back to it. */
    record OnEnded(int line, String name) implements Dependency {}

    record OnPolicy(int line, String name) implements Dependency {}

    record OnPool(int line, String name) implements Dependency {}

    record OnVar(int line, String name) implements Dependency {}

    record OnTeam(int line, String name) implements Dependency {}

    /** That the destination gets the action's {@code op.id}, and remembers it. */
    record OnKey(int line, Action action) implements Dependency {}

    /** That the destination of a call with a callback sends webhooks, and that those can be told apart by tenant. */
    record OnWebhook(int line, Action action) implements Dependency {}

    /** That the destination of a trigger sends webhooks. */
    record OnEvents(int line, String destination) implements Dependency {}

    /** That the destination does not make a read of an action that has an undo or a lookup, or is an undo. */
    record OnWrite(int line, Action action) implements Dependency {}

    /** That the action's lookup can find what the action writes. */
    record OnAim(int line, Action action) implements Dependency {}

    /** That an action with pages is a read. */
    record OnRead(int line, Action action, String otherwise) implements Dependency {}
}

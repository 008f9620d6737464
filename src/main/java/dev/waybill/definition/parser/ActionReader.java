package dev.waybill.definition.parser;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.definition.destination.Method;
import dev.waybill.definition.destination.OutcomeRules;
import dev.waybill.definition.destination.Pages;
import dev.waybill.definition.expression.Condition;
import dev.waybill.definition.expression.Value;
import dev.waybill.definition.expression.Variable;
import dev.waybill.definition.expression.Vocabulary;
import dev.waybill.definition.workflow.Action;
import dev.waybill.definition.workflow.Call;
import dev.waybill.definition.workflow.Callback;
import dev.waybill.definition.workflow.Idempotent;
import dev.waybill.definition.workflow.Judgement;
import dev.waybill.definition.workflow.Lookup;
import dev.waybill.definition.workflow.Poll;
import dev.waybill.definition.workflow.Risk;
import dev.waybill.definition.yaml.Yaml;
import dev.waybill.support.text.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.IntNode;

/** Reads what a step and an undo have in common: the call, and how it is judged, looked up and followed. */
final class ActionReader {
    private static final int MOST_PAGES = 10_000;
    private static final Set<Method> CHANGING_METHODS = Set.of(Method.PUT, Method.PATCH, Method.DELETE);
    private static final Pattern CHANGING_SQL = Pattern.compile("(?i)(insert|update|delete|merge|truncate)\\b");

    /** What a step takes from its workflow or its {@code parallel}, and an undo from its step. */
    record Inherited(
            @Nullable String to,
            @Nullable Call write,
            String owner,
            @Nullable String policy,
            @Nullable Duration timeout) {
        Inherited overriddenBy(Fields fields) {
            return new Inherited(
                    fields.has("to") ? fields.text("to", Scalars::name) : to,
                    write,
                    requireNonNullElse(fields.name("owner", Dependency.OnTeam::new), owner),
                    fields.has("policy") ? fields.name("policy", Dependency.OnPolicy::new) : policy,
                    fields.has("timeout") ? fields.duration("timeout") : timeout);
        }
    }

    private final Fields fields;
    private final Inherited own;
    private final Vocabulary request;
    private final Vocabulary response;
    private final Vocabulary result;
    private @Nullable Call ownCall;

    ActionReader(Fields fields, Vocabulary vocabulary, Inherited inherited) {
        this.fields = fields;
        this.request = vocabulary.with(Variable.OP);
        this.response = request.with(Variable.RESPONSE);
        this.result = request.with(Variable.RESULT);
        this.own = inherited.overriddenBy(fields);
    }

    /** What its undo inherits, once it has been read. */
    Inherited bequest() {
        return new Inherited(own.to(), ownCall, own.owner(), own.policy(), own.timeout());
    }

    /** Its own {@code when}. */
    @Nullable
    Condition condition() {
        return fields.condition("when", request);
    }

    /** @param when what is left to ask for each call, of its own condition and those that it inherits */
    @Nullable
    Action read(@Nullable Condition when, @Nullable Value mark) {
        Call call = new CallReader(fields, request, own.to(), own.write(), mark).read();
        ownCall = call;
        Risk risk = fields.choice("risk", Risk.class);
        Idempotent idempotent = fields.choice("idempotent", Idempotent.class);
        Judgement judgement = judgement();
        Lookup lookup = fields.nested("lookup", Level.LOOKUP, this::lookup);
        Poll poll = fields.nested("poll", Level.POLL, this::poll);
        Callback callback = fields.nested("callback", Level.CALLBACK, this::callback);
        Condition approval = fields.condition("approval", request);
        Value cost = amount("cost");
        Value tokens = amount("tokens");
        Pages pages = fields.level() == Level.STEP ? fields.nested("pages", Level.PAGES, this::pagesOfRead) : null;
        if (call == null) {
            return null;
        }
        var action = new Action(
                call,
                when,
                own.owner(),
                own.policy(),
                own.timeout(),
                risk,
                idempotent,
                judgement,
                lookup,
                poll,
                callback,
                approval,
                cost,
                tokens,
                pages,
                fields.level() == Level.STEP ? fields.duration("stale") : null);
        checkCombinations(action);
        return action;
    }

    /** Notes on the line of {@code field} that the action must be a write. */
    void expectWrite(Action action, String field, String otherwise) {
        if (action.riskAt(null).writes()) {
            fields.findings().depend(new Dependency.OnWrite(fields.line(field), action));
        } else {
            fields.mistake(field, otherwise + "; say \"risk: write\" if this call changes something");
        }
    }

    private void checkCombinations(Action action) {
        if (fields.has("lookup")) {
            expectWrite(action, "lookup", "lookup: a read is simply sent again, and needs none");
            fields.findings().depend(new Dependency.OnAim(fields.line("lookup"), action));
        }
        if (action.pages() != null) {
            checkPaged(action);
        }
        if (action.stale() != null) {
            checkStale(action);
        }
        if (fields.has("poll") || fields.has("callback")) {
            fields.require("done", "with poll or callback, it says which result means that the work is finished");
        }
        if (!(action.call() instanceof Call.Http)) {
            fields.forbid("poll", "only an http call can be polled; use a lookup");
        }
        if (fields.has("callback")) {
            fields.findings().depend(new Dependency.OnWebhook(fields.line("callback"), action));
        }
        if (action.idempotent() == Idempotent.KEY) {
            fields.findings().depend(new Dependency.OnKey(fields.line("idempotent"), action));
        }
    }

    private void checkPaged(Action action) {
        if (action.call() instanceof Call.Http) {
            fields.findings()
                    .depend(new Dependency.OnRead(
                            fields.line("pages"),
                            action,
                            "pages: this call is a write, and would be made once for each page"));
        } else {
            fields.forbid("pages", "only an http call has pages");
        }
        fields.forbid("result", "with pages, the result is the items of all pages; leave this field out");
    }

    private void checkStale(Action action) {
        fields.findings()
                .depend(new Dependency.OnRead(
                        fields.line("stale"),
                        action,
                        "stale: this call is a write, and an earlier answer cannot stand in for one"));
        Value items = action.pages() == null ? null : action.pages().items();
        if (action.call().carriesOperationId()) {
            fields.forbid("stale", "this request has op.id in it, so no earlier one is equal to it; take that out");
        } else if (action.poll() != null || action.callback() != null) {
            fields.forbid(
                    "stale",
                    "the result of this call comes by a poll or a webhook, and only an answer to the call itself is kept; use a fallback");
        } else if (items != null && items.mentions().anyMatch(mention -> mention.variable() != Variable.RESPONSE)) {
            fields.forbid(
                    "stale",
                    "the items of a list are kept for other runs, so pages.items may read only the response; filter them in a later step");
        }
    }

    private Judgement judgement() {
        return new Judgement(
                requireNonNullElse(fields.nested("outcomes", Level.OUTCOMES, this::outcomes), OutcomeRules.NONE),
                fields.computed("result", response),
                fields.computed("reference", result),
                fields.condition("done", result),
                fields.condition("failed", result),
                fields.condition("validate", result));
    }

    private OutcomeRules outcomes(Fields outcomes) {
        return OutcomeRules.of(outcome -> outcomes.condition(outcome.word(), response));
    }

    private @Nullable Lookup lookup(Fields lookup) {
        Call call = new CallReader(lookup, request, own.to(), ownCall, null).read();
        lookup.require("matches", "give the list of records in the answer, such as ${response.body.results}");
        Value matches = lookup.computed("matches", response);
        Condition absent = lookup.condition("absent", response);
        Duration settle = lookup.text("settle", Durations::parse);
        List.of("jms", "mail")
                .forEach(kind -> lookup.forbid(
                        kind, "a lookup reads an answer, and a message has none; use http, sql, route or mcp"));
        if (call instanceof Call.Http http && CHANGING_METHODS.contains(http.method())) {
            lookup.forbid("http", "a lookup is repeated freely, so it must only read; use GET, or POST for a search");
        }
        if (call instanceof Call.Sql sql
                && CHANGING_SQL.matcher(sql.statement().source()).lookingAt()) {
            lookup.forbid("sql", "a lookup is repeated freely, so it must only read; use SELECT");
        }
        if (call != null && !(call instanceof Call.Http)) {
            lookup.forbid("pages", "only an http call has pages");
        }
        Pages pages = requireNonNullElse(lookup.nested("pages", Level.PAGES, this::pages), Pages.LINKED);
        Condition partial = lookup.condition("partial", response);
        Value expect = lookup.text("expect", this::count);
        Duration watch = requireNonNullElse(lookup.text("watch", Durations::parse), Lookup.DEFAULT_WATCH);
        double audit = requireNonNullElse(
                lookup.text("audit", text -> Scalars.number(text, 0, 1).doubleValue()), Lookup.DEFAULT_AUDIT);
        return call == null || matches == null
                ? null
                : new Lookup(call, matches, absent, settle, pages, partial, expect, watch, audit);
    }

    private Value count(String text) {
        return text.contains("${")
                ? request.value(text)
                : Value.literal(IntNode.valueOf(Scalars.whole(text, 1, Integer.MAX_VALUE)));
    }

    private Pages pagesOfRead(Fields pages) {
        pages.require("items", "give one page's list, such as ${response.body.results}");
        return pages(pages);
    }

    private Pages pages(Fields pages) {
        if (pages.has("query")) {
            pages.require("next", "give the value that the parameter takes, such as ${response.body.next_cursor}");
        }
        return new Pages(
                pages.computed("next", response),
                pages.text("query", name -> name),
                pages.computed("items", response),
                requireNonNullElse(pages.text("max", text -> Scalars.whole(text, 1, MOST_PAGES)), Pages.LINKED.max()));
    }

    private Poll poll(Fields poll) {
        return new Poll(
                poll.value("url", response),
                poll.find("url").orElse(null) instanceof Yaml.Scalar url
                        && url.text().strip().startsWith("/"),
                requireNonNullElse(poll.duration("every"), Poll.DEFAULT_EVERY),
                poll.duration("within"),
                poll.computed("result", response));
    }

    private Callback callback(Fields callback) {
        return new Callback(
                callback.computed("for", response),
                callback.duration("within"),
                callback.computed("result", request.with(Variable.EVENT)));
    }

    /** A fixed amount is checked now, since one that cannot be evaluated would silently add nothing. */
    private @Nullable Value amount(String name) {
        return fields.text(
                name,
                text -> text.contains("${")
                        ? response.value(text)
                        : Value.literal(DecimalNode.valueOf(Scalars.amount(text))));
    }
}

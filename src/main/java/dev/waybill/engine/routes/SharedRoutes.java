package dev.waybill.engine.routes;

import static dev.waybill.connector.camel.OwnRoutes.own;
import static dev.waybill.engine.routes.Labels.asking;
import static dev.waybill.engine.routes.Labels.doing;
import static dev.waybill.engine.routes.Labels.ofTheAttempt;
import static java.util.Objects.requireNonNull;

import dev.waybill.core.decision.Next;
import dev.waybill.engine.session.RunSession;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;

/** The routes that all workflows share: what follows an attempt, the dead letter channel, and the end of the steps. */
final class SharedRoutes extends RouteBuilder {
    static final String UNSETTLED = "direct:waybill/unsettled";
    static final String GIVE_UP = "direct:waybill/give-up";
    static final String FINISH = "direct:waybill/finish";

    private final Waits waits;
    private final RunTransitions transitions;

    SharedRoutes(Waits waits, RunTransitions transitions) {
        this.waits = waits;
        this.transitions = transitions;
    }

    @Override
    public void configure() {
        errorHandler(noErrorHandler());

        // spotless:off
        own(from(UNSETTLED), "waybill/unsettled")
            .choice()
                .when(ofTheAttempt("it has an open case", AttemptContext::waitsForAPerson))
                    .stop()
                .when(ofTheAttempt("it has failed, and has a fallback", attempt -> attempt.next() instanceof Next.FallBack))
                    .process(doing("go on to the fallback", transitions::fallBack))
                .when(asking("it is rejected, and optional", transitions::isOptional))
                    .process(doing("skip it", transitions::skip))
                .when(asking("it has long to wait", waits::mustPark))
                    .process(waits.parkOrSuspend())
                    .throwException(new Unsettled())
                .otherwise()
                    .process(doing("commit before a wait", SharedRoutes::commitBeforeAWait))
                    .throwException(new Unsettled())
            .end();

        own(from(GIVE_UP), "waybill/give-up")
            .choice()
                .when(asking("the rules allow no further attempt", exchange -> causeOf(exchange) instanceof Unsettled))
                    .process(doing("open a case, or begin to compensate", transitions::giveUp))
                .otherwise()
                    .process(doing("reload the run", exchange -> RunSession.of(exchange).fail(causeOf(exchange))))
            .end();

        own(from(FINISH), "waybill/finish")
            .process(doing("complete the run", transitions::finish));
        // spotless:on
    }

    private static void commitBeforeAWait(Exchange exchange) {
        if (AttemptContext.of(exchange).next() instanceof Next.WaitUntil) {
            RunSession.of(exchange).commit();
        }
    }

    private static Throwable causeOf(Exchange exchange) {
        return requireNonNull(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class));
    }
}

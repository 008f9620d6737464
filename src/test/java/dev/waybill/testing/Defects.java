package dev.waybill.testing;

import dev.waybill.core.run.Run;
import dev.waybill.engine.routes.CrashPoint;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;

/** Makes the shared node fail on chosen runs, as a defect in Waybill would. */
public final class Defects implements CrashPoint.Observer {
    private static final Map<String, BiPredicate<CrashPoint, Run>> PLANTED = new ConcurrentHashMap<>();
    private static final Map<String, BiPredicate<CrashPoint, Run>> IN_WORKFLOWS = new ConcurrentHashMap<>();

    public static void plant(String run, BiPredicate<CrashPoint, Run> where) {
        PLANTED.put(run, where);
    }

    /** For runs whose ids cannot be known beforehand. */
    public static void plantInAllOf(String workflow, BiPredicate<CrashPoint, Run> where) {
        IN_WORKFLOWS.put(workflow, where);
    }

    public static void remove(String runOrWorkflow) {
        PLANTED.remove(runOrWorkflow);
        IN_WORKFLOWS.remove(runOrWorkflow);
    }

    @Override
    public void passing(CrashPoint point, Run run) {
        BiPredicate<CrashPoint, Run> where =
                PLANTED.getOrDefault(run.id(), IN_WORKFLOWS.get(run.workflow().name()));
        if (where != null && where.test(point, run)) {
            throw new IllegalStateException("a planted defect");
        }
    }
}

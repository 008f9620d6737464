package dev.waybill.testing;

import dev.waybill.core.run.Run;
import dev.waybill.engine.routes.CrashPoint;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;

/** Makes the shared node fail on chosen runs, as a defect in Waybill would. */
public final class Defects implements CrashPoint.Observer {
    private static final Map<String, BiPredicate<CrashPoint, Run>> PLANTED = new ConcurrentHashMap<>();
    private static final BiPredicate<CrashPoint, Run> EVERYWHERE = (point, run) -> true;

    public static void plant(String run, BiPredicate<CrashPoint, Run> where) {
        PLANTED.put(run, where);
    }

    /** For runs whose ids cannot be known beforehand. {@link #remove} takes the workflow's name. */
    public static void plantInAllOf(String workflow) {
        PLANTED.put(workflow, EVERYWHERE);
    }

    public static void remove(String run) {
        PLANTED.remove(run);
    }

    @Override
    public void passing(CrashPoint point, Run run) {
        if (PLANTED.getOrDefault(run.id(), (any, other) -> false).test(point, run)
                || EVERYWHERE.equals(PLANTED.get(run.workflow().name()))) {
            throw new IllegalStateException("a planted defect");
        }
    }
}

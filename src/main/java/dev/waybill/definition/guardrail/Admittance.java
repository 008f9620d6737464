package dev.waybill.definition.guardrail;

import dev.waybill.definition.expression.Condition;
import dev.waybill.definition.recipe.RecipeLimits;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a destination asks of whoever calls it.
 *
 * @param teams the only owners whose workflows may; any if empty
 */
public record Admittance(Set<String> teams, @Nullable Approval approval, RecipeLimits limits) {
    public static final Admittance ANYONE = new Admittance(Set.of(), null, RecipeLimits.NONE);

    /** @param when a condition over {@code request} */
    public record Approval(Condition when, String approvers) {}

    public boolean admits(String owner) {
        return teams.isEmpty() || teams.contains(owner);
    }
}

package dev.waybill.core.run;

import dev.waybill.core.review.Decline;
import dev.waybill.definition.workflow.Budget;
import dev.waybill.support.text.Ids;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a run knows of its parent and of its children.
 *
 * @param origin null unless it is a child
 * @param spentBelow by the children that have ended, and by theirs
 * @param declinedBelow the first no that a person gave to one of those
 */
public record Family(
        Entry.@Nullable ChildOf origin,
        Spend spentBelow,
        @Nullable Decline declinedBelow) {
    static final Family NONE = new Family(null, Spend.NOTHING, null);

    Family after(Entry.ChildOf entry) {
        return new Family(entry, spentBelow, declinedBelow);
    }

    Family after(Entry.ChildEnded entry) {
        return new Family(
                origin, spentBelow.plus(entry.spent()), declinedBelow != null ? declinedBelow : entry.declined());
    }

    /** A child has no more than its parent had left. */
    Budget bounding(Budget own) {
        return origin == null ? own : own.within(origin.budget());
    }

    public @Nullable String parent() {
        return origin == null ? null : origin.parent();
    }

    public @Nullable String root() {
        return origin == null ? null : origin.root();
    }

    public Entry.ChildOf.Inherited inherited() {
        return origin == null || origin.inherited() == null ? Entry.ChildOf.Inherited.NOTHING : origin.inherited();
    }

    public Map<String, List<String>> lockHolders() {
        return origin == null ? Map.of() : origin.lockHolders();
    }

    /** The runs above it that have this lock, nearest first. It would wait for them for ever, so it shares their turn. */
    public List<String> holdersOf(String lock) {
        return lockHolders().getOrDefault(Ids.digest(lock), List.of());
    }
}

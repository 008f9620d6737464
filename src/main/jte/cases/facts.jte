@import dev.waybill.support.text.Excerpts
@import java.util.List
@param List<Fact> facts
@param int longest
@if(!facts.isEmpty())
  <dl class="values">
    @for(Fact fact : facts)
      <div>
        <dt>${fact.label()}</dt>
        <dd><bdi>${Excerpts.of(fact.text(), longest)}</bdi></dd>
      </div>
    @endfor
  </dl>
@endif

@import dev.waybill.core.report.CaseReport
@import dev.waybill.core.guard.Forwarding
@import dev.waybill.core.mask.Mask
@import dev.waybill.entry.console.view.JsonText
@import dev.waybill.entry.console.view.Links
@import dev.waybill.entry.console.view.Words
@import dev.waybill.support.text.Excerpts
@import java.util.List
@param CaseFile file
@param CaseSummary summary
!{CaseReport found = file.report();}
!{CaseReport.ReviewText review = found.review();}
!{List<Fact> about = CaseTitles.facts(found, Forwarding.gistOf(found.workflow(), file.run().input()), review == null || review.show().isEmpty() ? 8 : 30);}
<dl class="card facts" id="briefing">
  <div id="about">
    <dt>What it is about</dt>
    <dd>
      @template.cases.facts(about, 300)
      <p class="hint">Requested by ${file.run().client()}, @template.time(file.run().acceptedAt())</p>
      @if(!file.run().input().isEmpty() && !about.equals(Fact.of(file.run().input(), about.size() + 1)))
        <details class="fold">
          <summary>The run's whole input</summary>
          @template.cases.document("Input", file.run().input())
        </details>
      @endif
    </dd>
  </div>
  @if(file.revisedEarlier())
    <div id="revised" class="doubt"><dt>Changed since</dt><dd>A person has revised this request. Go by its values under “The request”, and not by those above.</dd></div>
  @endif
  @if(found.undo())
    <div id="undoing">
      <dt>${file.open() ? "To be undone" : "What was to be undone"}</dt>
      <dd>
        <p>What ${CaseTitles.step(found)} did${file.step().reference() == null ? "" : " (" + Excerpts.of(file.step().reference(), 200) + ")"}. ${file.whyUndone()}</p>
        @if(!file.step().result().isEmpty())
          @template.cases.facts(Fact.of(file.step().result(), 4), 300)
        @endif
      </dd>
    </div>
  @endif
  @if(file.message().isPresent())
    <div id="message"><dt>${file.destination()} said</dt><dd><blockquote dir="auto">${file.message().get()}</blockquote></dd></div>
  @endif
  <div id="happened"><dt>${file.open() ? "What happened" : "How it stood when the case opened"}</dt><dd>${summary.happened()}</dd></div>
  @if(file.allowance() != null)
    <div id="budget">
      <dt>${file.allowance().ofTask() ? "Its task's budget" : "Its budget"}</dt>
      <dd>
        @for(var limit : Subjects.usage(file.allowance()).entrySet())
          <p>${Words.capital(limit.getKey())}: ${limit.getValue()}</p>
        @endfor
        <a class="hint" href="${Links.task(file.run().client(), file.run().correlationId())}">See its task</a>
      </dd>
    </div>
  @endif
  @if(found.declinedBefore() != null)
    <div class="doubt"><dt>Declined before</dt><dd>Someone has said no to this once. <a href="${Links.aCase(found.declinedBefore().about())}">See that case</a></dd></div>
  @endif
  @if(file.open())
    <div id="advice" class="${summary.doubt() ? "doubt" : null}">
      <dt>What to check</dt>
      <dd>
        @if(review != null && review.instructions() != null)
          <p class="lines" dir="auto">${JsonText.visible(review.instructions())}</p>
        @endif
        @if(review != null && review.link() != null)
          @if(review.link().contains(Mask.HIDDEN))
            <p class="hint">Its link holds a masked value. Reveal the case to follow it.</p>
          @else
            <p><a href="${review.link()}" target="_blank" rel="noreferrer">${Excerpts.of(JsonText.visible(review.link()), 80)}</a></p>
          @endif
        @endif
        <p>${summary.advice()}</p>
        @if(summary.doubt() && found.unchecked() == null && file.lastSend().isPresent())
          <p class="hint">
            It was last sent on @template.time(file.lastSend().get().at(), "clock").
            @if(file.step().reference() != null)
              Its reference there is <code>${Excerpts.of(file.step().reference(), 500)}</code>.
            @endif
            @if(file.sendsOperationId())
              It carried the id <code>${String.valueOf(file.step().operationId())}</code>, which you may be able to search for.
            @endif
          </p>
        @endif
      </dd>
    </div>
    @if(!file.standing().isEmpty())
      <div id="done"><dt>Done so far</dt><dd>${Words.capital(file.doneSoFar())}</dd></div>
    @endif
  @endif
</dl>

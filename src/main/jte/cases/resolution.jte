@import dev.waybill.core.report.CaseReport
@import dev.waybill.core.review.Edit
@import dev.waybill.entry.console.view.Form
@param Form form
@param CaseFile file
!{CaseReport.Resolution resolution = file.report().resolution();}
<div class="card padded">
  <h2 id="decision">${CaseTitles.decision(file.report(), resolution.action())}</h2>
  <p class="hint">By ${resolution.by()}, @template.time(resolution.at(), "full")</p>
  <blockquote dir="auto">${resolution.note()}</blockquote>
  @if(resolution.override() != null)
    <p class="notice is-warning">The result does not pass the workflow's check, and was taken all the same.</p>
  @endif
  @if(resolution.changes() != null && !resolution.changes().isEmpty())
    <h3>What was changed</h3>
    <dl class="values" id="changes">
      @for(Edit.Change change : resolution.changes())
        <div>
          <dt>${Fact.labelOf(change.field())}</dt>
          <dd>
            @if(change.from() != null)
              <del><bdi>${Fact.textOf(change.from())}</bdi></del> to
            @endif
            <bdi>${change.to() == null ? "nothing" : Fact.textOf(change.to())}</bdi>
          </dd>
        </div>
      @endfor
    </dl>
  @endif
  @if(resolution.message() != null)
    <h3>The message for the agent</h3>
    <blockquote dir="auto">${resolution.message()}</blockquote>
  @endif
</div>
@if(form.given("action") != null && !form.text("action").equals("reveal"))
  <div class="card padded" id="unrecorded">
    <h2>What you typed, which was not recorded</h2>
    @template.cases.facts(Fact.typedInto(form), Integer.MAX_VALUE)
  </div>
@endif

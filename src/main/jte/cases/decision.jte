@import dev.waybill.core.report.CaseReport
@import dev.waybill.core.review.CaseAction
@import dev.waybill.entry.console.Selection
@import dev.waybill.entry.console.view.Form
@import dev.waybill.entry.console.view.Frame
@import dev.waybill.entry.console.view.Links
@import java.util.List
@param Frame frame
@param Form form
@param CaseFile file
@param List<Offer> offers
!{CaseReport found = file.report();}
<h2 id="decision">What do you want to do?</h2>
@if(!frame.client().mayResolve(found.owner()))
  <p class="notice">This case is with ${found.owner()}, and you are not in that team.</p>
@elseif(found.actions().isEmpty())
  <p class="notice">Evidence has just arrived, and is resolving this case.</p>
@elseif(found.actions().contains(CaseAction.APPROVE) && !file.view().permitted().contains(CaseAction.APPROVE))
  <p class="notice">You ${frame.client().is(file.run().client()) ? "started this run" : "changed this request"}, so someone else has to approve it.</p>
@endif
@for(boolean overruling : List.of(false, true))
  @if(overruling && offers.stream().anyMatch(Offer::overrulesDoubt))
    <h3>Only if you have checked that it did not happen</h3>
  @endif
  @for(Offer offer : offers)
    @if(offer.overrulesDoubt() == overruling)
      @template.cases.offer(frame = frame, sent = form, offer = offer, target = Links.aCase(found.id()), extra = @`
        <input type="hidden" name="revisions" value="${file.revisions()}">
        @if(offer.id().equals(Offer.CHOOSE_RECORD))
          <fieldset class="group">
            <legend>The record to keep</legend>
            @for(int i = 0; i < found.records().size(); i++)
              <label class="choice">
                <input type="radio" name="record" value="${i}" checked="${form.text("record").equals(String.valueOf(i))}" required>
                <span><strong>Record ${i + 1}.</strong> ${Fact.inOneLine(Fact.of(found.records().get(i), 3))}</span>
              </label>
            @endfor
          </fieldset>
        @endif
        @if(offer.sentBy(form) && form.given("doubted") != null)
          <label class="check">
            <input type="checkbox" name="override" value="${form.text("doubted")}" autocomplete="off">
            <span>These values <strong>fail the workflow's check</strong>. I have made sure that they are right.</span>
          </label>
        @endif
        @if(overruling)
          <label class="check">
            <input type="checkbox" name="didNotHappen" value="true" autocomplete="off" required>
            @if(file.report().unchecked() != null)
              <span>I have checked each of those steps: it <strong>did not happen</strong>, or has been undone by hand.</span>
            @elseif(file.report().leftStanding() != null)
              <span>A new run does all its steps again. What the last one left standing <strong>has been undone by hand</strong>, or may be repeated.</span>
            @else
              <span>I have checked at ${file.destination()}: ${file.subject()} <strong>did not happen</strong>.</span>
            @endif
          </label>
        @endif
      `)
    @endif
  @endfor
@endfor
<p class="hint"><a href="${Links.with("/", Selection.like(found))}">Other open cases like this one</a></p>

@import dev.waybill.entry.console.view.Form
@import dev.waybill.entry.console.view.Frame
@import dev.waybill.entry.console.view.forms.Editor
@import gg.jte.Content
@param Frame frame
@param Form sent
@param Offer offer
@param String target
@param Content extra
@param String count = null
!{Form form = offer.sentBy(sent) ? sent : Form.BLANK;}
!{String title = offer.title() + (count == null ? "" : " (" + count + ")");}
<details class="card offer" id="${offer.id()}" name="offer" open="${offer.sentBy(sent)}">
  <summary>
    <strong>${title}</strong> <span>${offer.scope()}</span>
    @if(!offer.warning().isEmpty())
      <span class="caution">${offer.warning()}</span>
    @endif
  </summary>
  <%-- Back may show other cases in bulk, to which an earlier note must not be carried over. --%>
  <form method="post" action="${target}" autocomplete="${count == null ? null : "off"}">
    @template.forms.begin(frame)
    @template.refusal(form)
    <input type="hidden" name="action" value="${offer.action().word()}">
    <input type="hidden" name="offer" value="${offer.id()}">
    @for(Editor.Subject value : offer.values())
      @template.forms.editor(value.in(form), offer.id())
    @endfor
    ${extra}
    <label>Why? (required) Your note is kept with your name. The agent sees neither.
      <textarea name="note" rows="2" maxlength="4000" required>${form.typed("note", "")}</textarea>
    </label>
    <label>A message for the agent, which it may pass on (optional)
      <textarea name="message" rows="1" maxlength="4000">${form.typed("message", "")}</textarea>
    </label>
    <button class="${offer.drastic() ? "danger" : "primary"}">${title}</button>
  </form>
</details>

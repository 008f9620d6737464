@import dev.waybill.entry.console.view.JsonText
@param CaseFile file
!{RequestParts request = RequestParts.of(file.report().request());}
<%-- Never cut short: it is what an approval approves. --%>
<section class="card padded" id="request">
  <header>
    <h2>${CaseTitles.request(file.report())}</h2>
    @if(file.report().destination() != null)
      <span class="hint">to ${file.report().destination()}</span>
    @endif
    @template.badge(file.outline().risk(file.view().action()).word())
  </header>
  @for(var part : request.parts().entrySet())
    @if(request.parts().size() > 1)
      <h3>${RequestParts.labelOf(part.getKey())}</h3>
    @endif
    @template.cases.document(part.getKey(), part.getValue(), true)
  @endfor
  <pre class="whole">${JsonText.visible(request.line())}@for(var header : request.headers().entrySet())${"\n" + header.getKey()}: ${JsonText.visible(header.getValue())}@endfor</pre>
</section>

@import dev.waybill.core.audit.AuditAction
@import dev.waybill.core.audit.AuditRecord
@import dev.waybill.ledger.search.Page
@param Frame frame
@param Form form
@param Page<AuditRecord> records
@template.layout(frame = frame, title = "Audit trail", section = "Audit", content = @`
  <header class="heading">
    <div>
      <h1>Audit trail</h1>
      <p>Who did what, the newest first</p>
    </div>
    @if(form.problem() == null)
      <a class="button" id="export" href="${Links.page("/audit.csv", form, "")}" title="Every record under these filters">Download as CSV</a>
    @endif
  </header>
  @template.refusal(form)
  <form class="filters" action="/audit" role="search">
    <label>Who <input name="actor" value="${form.text("actor")}" spellcheck="false" dir="auto"></label>
    @template.select(form, "action", "Action", "Any", AuditAction.allWords())
    <label>Run <input name="run" value="${form.text("run")}" spellcheck="false" dir="auto"></label>
    <label>First day, in UTC <input type="${form.text("since").length() > 10 ? "text" : "date"}" name="since" value="${form.text("since")}"></label>
    <label>Last day, in UTC <input type="${form.text("until").length() > 10 ? "text" : "date"}" name="until" value="${form.text("until")}"></label>
    <button>Search</button>
  </form>
  @if(!records.items().isEmpty())
    <ul class="card rows">
      @for(AuditRecord done : records.items())
        <li>
          <div>@template.badge(done.action())</div>
          <div>
            <strong><bdi>${done.actor()}</bdi></strong>
            <p class="meta">
              @if(done.run() == null)
                <bdi>${done.target()}</bdi>
              @else
                <a href="${Links.run(done.run())}"><bdi>${done.target()}</bdi></a>
              @endif
            </p>
          </div>
          <div class="when">@template.time(at = done.at(), as = "full")</div>
        </li>
      @endfor
    </ul>
  @elseif(form.problem() == null)
    @template.empty(title = "No record matches", content = @`A filter needs the whole value. <a href="/audit">Show all records</a>.`)
  @endif
  @template.pager("/audit", form, records.next())
`)

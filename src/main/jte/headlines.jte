@import java.util.List
@param List<Headline> headlines
<dl class="headlines">
  @for(Headline headline : headlines)
    <div class="card padded">
      <dt>${headline.name()}</dt>
      <dd><strong class="${headline.alarming() ? "is-alarming" : null}">${headline.figure()}</strong> <span class="hint">${headline.basis()}</span></dd>
    </div>
  @endfor
</dl>

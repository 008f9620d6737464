@import java.math.BigDecimal
@param String label
@param BigDecimal spent
@param BigDecimal limit
<div>
  <dt>${label}</dt>
  <dd>
    ${spent.toPlainString()}
    @if(limit != null)
      of ${limit.toPlainString()}
      <meter aria-label="${label} spent" max="${limit.toPlainString()}" value="${spent.toPlainString()}"></meter>
    @endif
  </dd>
</div>

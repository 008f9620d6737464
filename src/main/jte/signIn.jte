@import java.util.Map
@param Frame frame
@param Form form
@param boolean singleSignOn
@template.layout(frame = frame, title = "Sign in", content = @`
  <div class="card alone">
    <img src="/assets/logo.svg" alt="" width="44" height="44">
    <h1>Sign in to Waybill</h1>
    @if(form.problem() != null)
      <p class="notice is-rejected" role="alert">${Words.capital(form.problem().detail())}.</p>
    @endif
    @if(form.given("unsent") != null)
      <p class="notice is-warning" role="status"><strong>Your session has ended, so nothing was done.</strong> Sign in, and you get your form back as you filled it in.</p>
    @endif
    @if(singleSignOn)
      @if(form.given("unsent") == null)
        <a id="single-sign-on" class="button primary" href="${Links.with(Links.TO_ISSUER, Map.of("next", form.text("next")))}">Continue with single sign-on</a>
      @else
        <form id="single-sign-on" method="post" action="${Links.TO_ISSUER}">
          <input type="hidden" name="unsent" value="${form.text("unsent")}">
          <input type="hidden" name="next" value="${form.text("next")}">
          <button class="primary">Continue with single sign-on</button>
        </form>
      @endif
      <p class="or hint">or</p>
    @endif
    <form id="sign-in" method="post" action="/sign-in">
      @if(form.given("unsent") != null)
        <input type="hidden" name="unsent" value="${form.text("unsent")}">
      @endif
      <input type="hidden" name="next" value="${form.text("next")}">
      <label>Your token
        <input type="password" name="token" autocomplete="current-password" required autofocus="${!singleSignOn}">
      </label>
      <button class="${singleSignOn ? null : "primary"}">${singleSignOn ? "Sign in with the token" : "Sign in"}</button>
      @if(!singleSignOn)
        <p class="hint">Use a reviewer's or an admin's token. A home without clients keeps one in <code>data/admin.token</code>.</p>
      @endif
    </form>
  </div>
`)

@param Frame frame
@param Form form
@param String address
@template.layout(frame = frame, title = "Sign in", content = @`
  <div class="card alone">
    <h1>On to single sign-on</h1>
    <a id="onward" class="button primary" href="${address}">Continue</a>
  </div>
`)

@import dev.waybill.support.text.Actors
@import gg.jte.Content
@param Frame frame
@param String title
@param String section = ""
@param boolean live = false
@param Content content
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="color-scheme" content="light dark">
  <title>${title} · Waybill</title>
  <link rel="icon" href="/assets/logo.svg">
  <link rel="stylesheet" href="/assets/console.css">
  <script type="module" src="/assets/console.js"></script>
  <link rel="stylesheet" href="/assets/forms.css">
  <script type="module" src="/assets/forms.js"></script>
</head>
<body>
@if(frame.client() != null)
  <a class="skip" href="#main">Skip to the content</a>
  <header class="bar">
    <a class="brand" href="/"><img src="/assets/logo.svg" alt="" width="26" height="26">Waybill</a>
    <nav aria-label="Sections">
      @template.tab(href = "/", name = "Inbox", section = section)
      @template.tab(href = "/overview", name = "Overview", section = section)
      @template.tab(href = "/runs", name = "Runs", section = section)
      @template.tab(href = "/workflows", name = "Workflows", section = section)
      @template.tab(href = "/destinations", name = "Destinations", section = section)
      @if(frame.admin())
        @template.tab(href = "/dead-letters", name = "Dead letters", section = section)
        @template.tab(href = "/audit", name = "Audit", section = section)
      @endif
    </nav>
    <form class="who" method="post" action="/sign-out">
      @template.csrf(frame)
      <span>${Actors.shortNameOf(frame.client().name())}</span>
      <button class="quiet">Sign out</button>
    </form>
  </header>
@endif
<main id="main" data-now="${frame.now().toString()}" data-live="${live ? "true" : null}">
  @if(frame.client() != null && frame.catchUp().active())
    <p id="catch-up" class="notice is-warning" role="status">
      <strong>Waybill is catching up until @template.time(at = frame.catchUp().until(), as = "full")</strong><br>
      The ledger may have forgotten recent work, because ${frame.catchUpReason()}.
      A write that is not safe to repeat is looked up before it is sent. If it has no lookup, a case asks you to check first.
    </p>
  @endif
  ${content}
</main>
</body>
</html>

openapi: 3.1.0
info:
  title: Waybill
  version: '1'
  description: >-
    Waybill runs workflows for agents. It repeats a write only when the destination absorbs the repeat, or when there is evidence
    that the first one did not happen. Every accepted run ends, or waits in a case that has an owner and a due time.
  license: {name: Not stated, identifier: NOASSERTION}
servers:
  - {url: /, description: The node that serves this description.}
security:
  - token: []
tags:
  - {name: Runs, description: 'An agent submits runs, and reads and cancels its own.'}
  - {name: Tasks, description: A task is one client's runs under one correlation id.}
  - {name: Cases, description: Where a run waits for a person. For reviewers and admins.}
  - {name: Workflows, description: What can be run.}
  - {name: Destinations, description: The systems that workflows call.}
  - {name: Catching up, description: A ledger that may have gone back in time checks each write before it sends it.}
  - {name: Dead letters, description: The messages in the queue `waybill.dead`. For admins.}
  - {name: Security, description: The audit trail and erasure. For admins.}

paths:
  /v1/runs:
    post:
      operationId: submitRun
      tags: [Runs]
      summary: Submit a run
      description: >-
        Answers once the run is durable. After a timeout or a 503, send the same request again: it gets the first run and
        starts nothing.
      parameters:
        - {name: Prefer, in: header, description: '`wait=N` waits up to N seconds, at most 300, for a 200.', schema: {type: string, examples: [wait=20]}}
        - {name: Idempotency-Key, in: header, description: The id of a request that has none., schema: {type: string}}
        - {name: traceparent, in: header, description: A W3C trace to continue., schema: {type: string}}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Request'}}}
      responses:
        '200': {$ref: '#/components/responses/RunAtRest'}
        '202': {$ref: '#/components/responses/RunUnderWay'}
        '400': {$ref: '#/components/responses/Unreadable'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: findRuns
      tags: [Runs]
      summary: Find runs
      description: Newest first. An agent sees only its own. `since` and `until` bound when they were accepted.
      parameters:
        - {$ref: '#/components/parameters/RunWorkflow'}
        - {$ref: '#/components/parameters/RunVersion'}
        - {$ref: '#/components/parameters/RunState'}
        - {$ref: '#/components/parameters/RunClient'}
        - {$ref: '#/components/parameters/RunTenant'}
        - {$ref: '#/components/parameters/RunCorrelationId'}
        - {$ref: '#/components/parameters/RunText'}
        - {$ref: '#/components/parameters/Label'}
        - {$ref: '#/components/parameters/Since'}
        - {$ref: '#/components/parameters/Until'}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Brief'}
      responses:
        '200':
          description: A page of runs.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/RunPage'}}}
        '400': {$ref: '#/components/responses/Unreadable'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/runs/{id}:
    get:
      operationId: showRun
      tags: [Runs]
      summary: Read a run
      parameters:
        - {$ref: '#/components/parameters/RunId'}
        - {$ref: '#/components/parameters/Reveal'}
      responses:
        '200':
          description: The run.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Run'}}}
        '400': {$ref: '#/components/responses/Unreadable'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/runs/{id}/signals/{name}:
    post:
      operationId: signalRun
      tags: [Runs]
      summary: Give a run a signal
      description: For its requester and admins. The first of a name counts, also before the run waits for it.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
        - {name: name, in: path, required: true, schema: {type: string}}
      requestBody:
        description: Any JSON. It becomes the result of the step that waits.
        content: {application/json: {schema: {}}}
      responses:
        '200':
          description: The run, which had this signal already.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Run'}}}
        '202':
          description: The run, which has the signal now.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Run'}}}
        '400': {$ref: '#/components/responses/Unreadable'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/runs/{id}/cancel:
    post:
      operationId: cancelRun
      tags: [Runs]
      summary: Cancel a run
      description: >-
        Sends nothing new, settles what is in flight or in doubt, and then compensates. A completed run can be cancelled
        too, until it is purged; one that has ended otherwise gets 409.
      parameters:
        - {$ref: '#/components/parameters/RunId'}
      responses:
        '202': {$ref: '#/components/responses/RunUnderWay'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/writes:
    get:
      operationId: findWrites
      tags: [Runs]
      summary: List the writes that stand or may stand
      description: >-
        Whatever the state of their runs, those of the newest run first. `since` and `until` bound when they were sent. A page
        may be short or empty and still have a `next`. With `Accept: text/csv` all of them are streamed, whatever `cursor` and `limit`
        say, and the header `Waybill-Time-Zone` names the zone in which a date was read.
      parameters:
        - {$ref: '#/components/parameters/RunWorkflow'}
        - {$ref: '#/components/parameters/RunVersion'}
        - {$ref: '#/components/parameters/RunState'}
        - {$ref: '#/components/parameters/RunClient'}
        - {$ref: '#/components/parameters/RunTenant'}
        - {$ref: '#/components/parameters/RunCorrelationId'}
        - {$ref: '#/components/parameters/RunText'}
        - {$ref: '#/components/parameters/Label'}
        - {$ref: '#/components/parameters/Since'}
        - {$ref: '#/components/parameters/Until'}
        - {name: destination, in: query, schema: {type: string}}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Limit'}
      responses:
        '200':
          description: A page of writes, or all of them.
          content:
            application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/WritePage'}}
            text/csv: {schema: {type: string}}
        '400': {$ref: '#/components/responses/Unreadable'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/correlations/{id}:
    get:
      operationId: showTask
      tags: [Tasks]
      summary: Read a task
      parameters:
        - {$ref: '#/components/parameters/CorrelationId'}
        - {$ref: '#/components/parameters/TaskClient'}
      responses:
        '200':
          description: The task.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Task'}}}
        '400': {$ref: '#/components/responses/Unreadable'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/correlations/{id}/cancel:
    post:
      operationId: cancelTask
      tags: [Tasks]
      summary: Cancel a task
      description: Refuses its new runs, halts those at work, and undoes them all, newest first. It is safe to repeat.
      parameters:
        - {$ref: '#/components/parameters/CorrelationId'}
        - {$ref: '#/components/parameters/TaskClient'}
      responses:
        '202':
          description: The cancellation is durable.
          headers: {Location: {$ref: '#/components/headers/Location'}}
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Task'}}}
        '400': {$ref: '#/components/responses/Unreadable'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/cases:
    get:
      operationId: findCases
      tags: [Cases]
      summary: Find cases
      description: The earliest due first.
      parameters:
        - {name: state, in: query, schema: {$ref: 'schemas.yaml#/components/schemas/CaseState'}}
        - {name: owner, in: query, description: A team., schema: {type: string}}
        - {name: kind, in: query, schema: {$ref: 'schemas.yaml#/components/schemas/CaseKind'}}
        - {name: workflow, in: query, schema: {type: string}}
        - {name: destination, in: query, schema: {type: string}}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Brief'}
      responses:
        '200':
          description: A page of cases.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/CasePage'}}}
        '400': {$ref: '#/components/responses/Unreadable'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/cases/{id}:
    get:
      operationId: showCase
      tags: [Cases]
      summary: Read a case
      parameters:
        - {$ref: '#/components/parameters/Uuid'}
        - {$ref: '#/components/parameters/Reveal'}
      responses:
        '200':
          description: The case.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Case'}}}
        '400': {$ref: '#/components/responses/Unreadable'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/cases/{id}/{action}:
    post:
      operationId: resolveCase
      tags: [Cases]
      summary: Resolve a case
      description: >-
        The action is one of the case's `actions`. Of several resolutions at once, one counts and the others get 409. Nobody
        approves their own request, nor one that they have revised. A corrected input whose key another run holds gets 409.
      parameters:
        - {$ref: '#/components/parameters/Uuid'}
        - {$ref: '#/components/parameters/Action'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Choice'}}}
      responses:
        '200':
          description: The resolved case.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Case'}}}
        '400': {$ref: '#/components/responses/Unreadable'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/cases/bulk/{action}:
    post:
      operationId: resolveCases
      tags: [Cases]
      summary: Resolve the open cases that match
      description: >-
        Takes up to 1,000 of your teams' cases, and needs `cases` in its body, or a `destination`, `workflow` or `kind`. `didNotHappen`,
        `approve`, `decline`, `confirm`, `revise` and `keep` are never given in bulk. It waits up to two seconds to see how the runs fare.
      parameters:
        - {$ref: '#/components/parameters/Action'}
        - {name: owner, in: query, description: A team., schema: {type: string}}
        - {name: kind, in: query, schema: {$ref: 'schemas.yaml#/components/schemas/CaseKind'}}
        - {name: workflow, in: query, schema: {type: string}}
        - {name: destination, in: query, schema: {type: string}}
        - {$ref: '#/components/parameters/Cursor'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Choice'}}}
      responses:
        '200':
          description: What was done with each.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/BulkReport'}}}
        '400': {$ref: '#/components/responses/Unreadable'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/workflows:
    get:
      operationId: listWorkflows
      tags: [Workflows]
      summary: List the workflows
      description: An agent sees those that it may submit.
      responses:
        '200':
          description: All of them on one page.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/WorkflowPage'}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/reload:
    post:
      operationId: reload
      tags: [Workflows]
      summary: Reread the home
      description: >-
        For admins. A home that is invalid, or drops a destination that open runs need, gets 422 and changes nothing.
      responses:
        '200':
          description: What is in force now.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Reload'}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/reload/dry-run:
    post:
      operationId: previewReload
      tags: [Workflows]
      summary: Ask what a reload would change
      description: For admins. It changes nothing, and gets 422 where a reload would.
      responses:
        '200':
          description: What would change, and the runs that would keep their versions.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/ReloadPreview'}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/audit:
    get:
      operationId: findAuditRecords
      tags: [Security]
      summary: List who did what
      description: >-
        For admins. The newest first. With `Accept: text/csv` all of them are streamed, whatever `cursor` and `limit` say.
      parameters:
        - {$ref: '#/components/parameters/Since'}
        - {$ref: '#/components/parameters/Until'}
        - {name: actor, in: query, schema: {type: string}}
        - {name: action, in: query, schema: {type: string}}
        - {name: run, in: query, description: The id of the run that the target names., schema: {type: string}}
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Limit'}
      responses:
        '200':
          description: A page of records, or all of them.
          content:
            application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/AuditPage'}}
            text/csv: {schema: {type: string}}
        '400': {$ref: '#/components/responses/Unreadable'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/erasures:
    post:
      operationId: eraseSubject
      tags: [Security]
      summary: Erase one subject's data
      description: >-
        For admins. It purges the subject's ended runs at once, and the open ones when they end. It is safe to send again, and
        then says how many are still pending.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/ErasureRequest'}}}
      responses:
        '200':
          description: The erasure is durable.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Erasure'}}}
        '400': {$ref: '#/components/responses/Unreadable'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/catch-up:
    get:
      operationId: getCatchUp
      tags: [Catching up]
      summary: Ask whether the ledger is catching up
      responses:
        '200':
          description: The same on every node.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/CatchUp'}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/catch-up/end:
    post:
      operationId: endCatchUp
      tags: [Catching up]
      summary: End catching up
      description: >-
        For admins. New runs then send their writes as usual, and runs that are open go on checking theirs first. If the
        ledger is not catching up, nothing changes.
      responses:
        '200':
          description: It has ended.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/CatchUp'}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/destinations:
    get:
      operationId: listDestinations
      tags: [Destinations]
      summary: List the destinations
      responses:
        '200':
          description: All of them on one page.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/DestinationPage'}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/destinations/{name}/recipes:
    get:
      operationId: listRecipes
      tags: [Destinations]
      summary: List a destination's recipes
      description: For reviewers and admins. It also lists the writes that the guard has seen without a recipe.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        '200':
          description: Its recipes.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Recipes'}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/destinations/{name}/pause:
    post:
      operationId: pauseDestination
      tags: [Destinations]
      summary: Pause a destination
      description: For admins. Runs that need it wait, on every node.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        '200':
          description: The destination.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Destination'}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/destinations/{name}/resume:
    post:
      operationId: resumeDestination
      tags: [Destinations]
      summary: Resume a destination
      description: For admins.
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        '200':
          description: The destination.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Destination'}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/webhooks/{destination}:
    post:
      operationId: receiveWebhook
      tags: [Destinations]
      summary: Take a destination's webhook
      description: >-
        It needs no token, but the signature headers of the destination's `webhook.scheme`. A bad signature, or a timestamp
        that is 5 minutes off, gets 401. A tenant that has a secret of its own is named like `payments@north`.
      security: []
      parameters:
        - {name: destination, in: path, required: true, schema: {type: string}}
      requestBody:
        required: true
        content: {'*/*': {schema: {description: "The destination's own event or batch: JSON, a form or XML."}}}
      responses:
        '200':
          description: It is stored. The body is empty, unless the scheme's sender expects one.
          content: {text/plain: {schema: {type: string}}, text/xml: {schema: {type: string}}}
        '400': {$ref: '#/components/responses/Unreadable'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/dead-letters:
    get:
      operationId: findDeadLetters
      tags: [Dead letters]
      summary: List the dead letters
      description: Newest first.
      parameters:
        - {$ref: '#/components/parameters/Cursor'}
        - {$ref: '#/components/parameters/Limit'}
      responses:
        '200':
          description: A page of letters.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/DeadLetterPage'}}}
        '400': {$ref: '#/components/responses/Unreadable'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/dead-letters/{id}:
    get:
      operationId: showDeadLetter
      tags: [Dead letters]
      summary: Read a dead letter
      parameters:
        - {$ref: '#/components/parameters/Uuid'}
      responses:
        '200':
          description: The letter.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/DeadLetter'}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/dead-letters/{id}/replay:
    post:
      operationId: replayDeadLetter
      tags: [Dead letters]
      summary: Submit a dead request again
      description: A body, if there is one, is the corrected request. A `***` that it leaves in place gets its value back.
      parameters:
        - {$ref: '#/components/parameters/Uuid'}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Request'}}}
      responses:
        '200': {$ref: '#/components/responses/RunAtRest'}
        '202': {$ref: '#/components/responses/RunUnderWay'}
        '400': {$ref: '#/components/responses/Unreadable'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/dead-letters/{id}/discard:
    post:
      operationId: discardDeadLetter
      tags: [Dead letters]
      summary: Discard a dead letter
      parameters:
        - {$ref: '#/components/parameters/Uuid'}
      responses:
        '200':
          description: The letter that is gone.
          content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/DeadLetter'}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}

webhooks:
  run:
    post:
      operationId: tellClient
      tags: [Runs]
      summary: A run needs review or has ended
      description: Posted to the `webhook.url` of the run's client, signed as Standard Webhooks.
      security: []
      parameters:
        - {name: webhook-id, in: header, required: true, description: The same when a message is posted again., schema: {type: string}}
        - {name: webhook-timestamp, in: header, required: true, description: Seconds since the epoch., schema: {type: string}}
        - {name: webhook-signature, in: header, required: true, description: One signature for each secret., schema: {type: string}}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Run'}}}
      responses:
        2XX: {description: It is taken.}
        4XX: {description: It is posted again later.}
        5XX: {description: It is posted again later.}
  announcement:
    post:
      operationId: announceCase
      tags: [Cases]
      summary: A case has opened or is overdue
      description: Posted to the `webhook` of the teams concerned.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              anyOf:
                - {$ref: 'schemas.yaml#/components/schemas/Event'}
                - description: Many cases at once.
                  type: object
                  required: [id, type, text, events]
                  properties:
                    id: {type: string, format: uuid}
                    type: {const: case.summary}
                    text: {type: string}
                    events: {type: array, items: {$ref: 'schemas.yaml#/components/schemas/Event'}}
      responses:
        2XX: {description: It is taken.}
        4XX: {description: It is posted again later.}
        5XX: {description: It is posted again later.}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: "A client's token, or a JWT of the issuer that `/.well-known/oauth-protected-resource` names."}

  parameters:
    RunId: {name: id, in: path, required: true, description: 'Percent-encoded, `/` and `;` too.', schema: {type: string}}
    CorrelationId: {name: id, in: path, required: true, description: Percent-encoded., schema: {type: string}}
    TaskClient: {name: client, in: query, description: Whose task; by default the caller's own., schema: {type: string}}
    Uuid: {name: id, in: path, required: true, schema: {type: string, format: uuid}}
    Action: {name: action, in: path, required: true, schema: {$ref: 'schemas.yaml#/components/schemas/CaseAction'}}
    Reveal:
      name: reveal
      in: query
      description: Shows masked values. It is for admins and the owning team, and is recorded.
      schema: {type: boolean, default: false}
    RunWorkflow: {name: workflow, in: query, schema: {type: string}}
    RunVersion: {name: version, in: query, description: Of the run's workflow., schema: {type: integer}}
    RunState: {name: state, in: query, description: Of the run., schema: {$ref: 'schemas.yaml#/components/schemas/RunState'}}
    RunClient: {name: client, in: query, description: Who submitted the run., schema: {type: string}}
    RunTenant: {name: tenant, in: query, description: In whose name the run acts., schema: {type: string}}
    RunCorrelationId: {name: correlationId, in: query, schema: {type: string}}
    RunText: {name: q, in: query, description: 'A whole id, key, correlation id, reference or operation id of a write, in any letter case.', schema: {type: string}}
    Label:
      name: label
      in: query
      description: Each is `name:value`, and the run must have them all.
      schema: {type: array, maxItems: 5, items: {type: string}}
    Since: {name: since, in: query, description: 'An ISO 8601 date or time, which is included. Without an offset it is in UTC.', schema: {type: string}}
    Until: {name: until, in: query, description: 'A time, which is left out, or a date, whose whole day is included.', schema: {type: string}}
    Cursor: {name: cursor, in: query, description: The `next` of the page before., schema: {type: string}}
    Limit: {name: limit, in: query, description: Large items make a page shorter., schema: {type: integer, minimum: 1, maximum: 200, default: 50}}
    Brief: {name: brief, in: query, description: Leaves the payloads out., schema: {type: boolean, default: false}}

  headers:
    Location: {description: Where to read it., schema: {type: string}}

  responses:
    RunAtRest:
      description: The run has ended, or needs review.
      headers: {Location: {$ref: '#/components/headers/Location'}}
      content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Run'}}}
    RunUnderWay:
      description: The run is durable, and under way.
      headers: {Location: {$ref: '#/components/headers/Location'}}
      content: {application/json: {schema: {$ref: 'schemas.yaml#/components/schemas/Run'}}}
    Unreadable:
      description: The request is unreadable, has an unknown or repeated field or parameter, or has no id.
      content: {application/problem+json: {schema: {$ref: 'schemas.yaml#/components/schemas/Problem'}}}
    Unauthenticated:
      description: There is no valid token or signature.
      content: {application/problem+json: {schema: {$ref: 'schemas.yaml#/components/schemas/Problem'}}}
    Forbidden:
      description: This is not the client's right.
      content: {application/problem+json: {schema: {$ref: 'schemas.yaml#/components/schemas/Problem'}}}
    NotFound:
      description: There is no such thing, or it is another agent's.
      content: {application/problem+json: {schema: {$ref: 'schemas.yaml#/components/schemas/Problem'}}}
    Conflict:
      description: It conflicts with what has happened already.
      content: {application/problem+json: {schema: {$ref: 'schemas.yaml#/components/schemas/Problem'}}}
    TooLarge:
      description: The body is over 1 MiB.
      content: {application/problem+json: {schema: {$ref: 'schemas.yaml#/components/schemas/Problem'}}}
    Invalid:
      description: It can be read, but not carried out.
      content: {application/problem+json: {schema: {$ref: 'schemas.yaml#/components/schemas/Problem'}}}
    Unavailable:
      description: The ledger or the broker is unreachable. It is safe to send the same request again.
      content: {application/problem+json: {schema: {$ref: 'schemas.yaml#/components/schemas/Problem'}}}

# What openapi.yaml and asyncapi.yaml share. Answers may gain fields, so only requests forbid unknown ones.
components:
  schemas:
    Request:
      description: >-
        A request for a run. Sending it again is always safe: the same id or key with the same input gets the first run and
        starts nothing. At most 1 MiB and 64 levels.
      type: object
      additionalProperties: false
      required: [workflow]
      properties:
        workflow: {type: string}
        id:
          description: Unique among all runs. It may be left out if the workflow has a key, or if Idempotency-Key gives it.
          type: [string, integer]
          minLength: 1
          maxLength: 200
        input: {description: Any JSON that fits the workflow's input schema; an empty object if left out.}
        correlationId:
          description: Names the task that the run belongs to. It goes to destinations, events and logs. The id if left out.
          type: [string, integer]
          minLength: 1
          maxLength: 200
        priority: {description: Higher goes first; the workflow's if left out., type: integer, minimum: 0, maximum: 9}
      examples:
        - workflow: onboard-customer
          id: signup-17
          input: {email: ada@example.com, name: Ada, plan: team}

    Run:
      type: object
      required: [id, workflow, version, state, duplicate, client, correlationId, key, acceptedAt, endedAt, input, spent,
                 standing, summary, steps, cases]
      properties:
        id: {type: string}
        workflow: {type: string}
        version: {description: The version of the workflow that it keeps., type: integer}
        state: {$ref: '#/components/schemas/RunState'}
        duplicate: {description: Whether this answers a copy of an earlier request., type: boolean}
        client: {description: Who submitted it., type: string}
        correlationId: {type: string}
        key: {description: The value of the workflow's key., type: [string, 'null']}
        labels: {description: Left out if it has none., type: object, additionalProperties: {type: string}}
        acceptedAt: {type: string, format: date-time}
        endedAt: {type: [string, 'null'], format: date-time}
        purgedAt: {description: When its payloads were purged; left out until then., type: string, format: date-time}
        input: {description: The request's input; null once purged.}
        output: {description: The workflow's output; null until the run has completed. Left out beside `outputError`.}
        outputError: {description: Why a completed run's output could not be evaluated., type: string}
        spent: {$ref: '#/components/schemas/Spend'}
        standing: {description: The steps whose writes stand or may stand., type: array, items: {type: string}}
        summary: {description: What is done and why the run stopped., type: string}
        waitsFor: {description: The run just ahead of it in the queue for its lock; left out unless it waits., type: string}
        tenant: {description: The customer in whose name it acts; left out if there is none., type: string}
        parent: {description: The run that started it as a child; left out unless one did., type: string}
        steps: {description: Every step in file order., type: array, items: {$ref: '#/components/schemas/Step'}}
        cases: {description: Open and resolved., type: array, items: {$ref: '#/components/schemas/Case'}}
        reveals:
          description: The latest 100, newest first; only when a run whose workflow has a mask is read by its id.
          type: array
          items: {$ref: '#/components/schemas/Reveal'}
        abridged: {description: 'True if payloads are null only because they were left out: in a brief list, or for the size of a message.', type: boolean}

    Reveal:
      description: Someone saw the run's masked values.
      type: object
      required: [by, at, case]
      properties:
        by: {type: string}
        at: {type: string, format: date-time}
        case: {description: The case that they were looking at., type: [string, 'null'], format: uuid}

    RunState:
      description: >-
        `running` and `compensating` are at work or waiting. `needs-review` has an open case. `completed` has every step
        confirmed or skipped. `failed` stopped before any write was confirmed. `compensated` stopped, and its writes were undone
        except those in `standing`. `closed` was ended by a person as it stood.
      type: string
      enum: [running, compensating, needs-review, completed, failed, compensated, closed]

    Spend:
      description: Counts every call that may have reached its destination, in exact decimals.
      type: object
      required: [calls, cost, tokens]
      properties:
        calls: {type: integer, format: int64}
        cost: {type: number}
        tokens: {type: number}

    Step:
      type: object
      required: [id, state, operationId, reference, result, policy, until, attempts, events]
      properties:
        id: {description: 'As in the file. The items of a list stand in its place, as in `line[2]`.', type: string}
        state: {$ref: '#/components/schemas/StepState'}
        operationId: {description: What every attempt of its call shares., type: [string, 'null'], format: uuid}
        reference: {description: The destination's id for what was written., type: [string, 'null']}
        result: {description: Null until it is confirmed.}
        policy: {description: The policy and its version; null unless it is a call., type: [string, 'null'], examples: [default@1]}
        until: {description: When a wait that has begun ends; null if that is masked., type: [string, 'null'], format: date-time}
        attempts: {description: Those of its call and then of its undo., type: array, items: {$ref: '#/components/schemas/Attempt'}}
        events: {description: The webhooks that were about either., type: array, items: {$ref: '#/components/schemas/Attempt'}}

    StepState:
      description: A step that is `unknown` may have happened. Do not repeat it.
      type: string
      enum: [planned, submitted, pending, unknown, confirmed, rejected, skipped, compensation-pending, compensated]

    Attempt:
      type: object
      required: [kind, operationId, at, endedAt, outcome, status, reason, response, requestId, retryAfter, cost, mayHaveApplied]
      properties:
        kind: {type: string, enum: [call, undo, lookup, poll, event, stale]}
        operationId: {type: string, format: uuid}
        at: {type: string, format: date-time}
        endedAt: {description: Null while it is in flight., type: [string, 'null'], format: date-time}
        outcome:
          description: Null while it is in flight. `throttled`, `transient`, `denied` and `rejected` mean that it applied nothing.
          type: [string, 'null']
          enum: [unknown, accepted, throttled, transient, denied, rejected, confirmed, null]
        status: {description: The status of the answer., type: [integer, 'null']}
        reason: {type: string, examples: [timed out after 10s]}
        response: {description: The first 2000 characters of the answer., type: [string, 'null']}
        requestId: {description: The destination's id for the request., type: [string, 'null']}
        retryAfter: {description: The seconds that the destination asked for., type: [integer, 'null'], format: int64}
        cost: {type: number}
        mayHaveApplied: {type: boolean}

    Case:
      description: A question that a run has for a person.
      type: object
      required: [id, run, workflow, step, undo, destination, kind, state, owner, openedAt, dueAt, reason, request, actions, resolution]
      properties:
        id: {type: string, format: uuid}
        run: {type: string}
        workflow: {type: string}
        step: {type: string}
        undo: {description: Whether it is about the step's undo rather than its call., type: boolean}
        destination: {type: [string, 'null']}
        kind: {$ref: '#/components/schemas/CaseKind'}
        state: {$ref: '#/components/schemas/CaseState'}
        owner: {description: The team that has it., type: string}
        openedAt: {type: string, format: date-time}
        dueAt: {type: string, format: date-time}
        reason: {type: string}
        review:
          description: The workflow's or the step's `review`, as it was when the case opened. Left out for an agent.
          type: object
          required: [show]
          properties:
            title: {type: string}
            instructions: {type: string}
            link: {type: string}
            show: {description: Facts by their labels., type: object, additionalProperties: true}
        request:
          description: The frozen request, without credentials; null if it could not be built.
          oneOf:
            - $ref: '#/components/schemas/HttpCall'
            - $ref: '#/components/schemas/SqlCall'
            - $ref: '#/components/schemas/JmsCall'
            - $ref: '#/components/schemas/RouteCall'
            - $ref: '#/components/schemas/McpCall'
            - $ref: '#/components/schemas/MailCall'
            - type: 'null'
        actions: {description: Those that apply now., type: array, items: {$ref: '#/components/schemas/CaseAction'}}
        resolution:
          oneOf:
            - $ref: '#/components/schemas/Resolution'
            - type: 'null'
        records:
          description: What the step's lookup found, if that is too many records or too few. At most 100, and a long one as the start of its text.
          type: array
          items: {}
        declinedBefore: {$ref: '#/components/schemas/Decline'}
        unchecked:
          description: For a run that stops while a restored ledger catches up, the writing steps that it has not got to. They may have happened.
          type: array
          items: {type: string}
        leftStanding:
          description: True if the step's child has failed with writes standing, which a new child would make again.
          type: boolean

    Decline:
      description: The first case that a person declined under the same key. Only a later approval has it.
      type: object
      required: [run, case]
      properties:
        run: {type: string}
        case: {type: string, format: uuid}

    CaseKind:
      type: string
      enum: [unknown-outcome, duplicate, rejected, exhausted, denied, approval, validation, budget, compensation-failed, stuck]

    CaseState:
      type: string
      enum: [open, resolved]

    CaseAction:
      description: How a case is resolved. `cancel` and `evidence` happen by themselves, and are never offered.
      type: string
      enum: [recheck, confirm, approve, decline, extend, resend, revise, migrate, keep, skip, compensate, close, cancel, evidence]

    Resolution:
      type: object
      required: [action, at]
      properties:
        action: {$ref: '#/components/schemas/CaseAction'}
        by: {description: Left out for an agent., type: string}
        note: {description: Left out for an agent., type: string}
        message: {description: What the person has to say to the agent; left out if nothing., type: string}
        at: {type: string, format: date-time}
        changes:
          description: The first 100 values that the person changed in a result, a request or the input. Left out for an agent, and from a brief case.
          type: array
          items:
            type: object
            required: [field]
            properties:
              field: {type: string, examples: ['input.lines[0].sku']}
              from: {description: Left out if the field is new.}
              to: {description: Left out if the field is gone.}
        override: {description: Left out unless the person stood by a result that does not pass its `validate`., type: boolean}

    HttpCall:
      type: object
      required: [method, path, query, headers]
      properties:
        method: {type: string}
        path: {type: string}
        query: {description: The parameters by name.}
        headers: {type: object, additionalProperties: {type: string}}
        body: {description: Any JSON.}
        form: {description: The fields by name.}

    SqlCall:
      type: object
      required: [sql, params]
      properties:
        sql: {type: string}
        params: {description: The parameters by name.}

    JmsCall:
      type: object
      required: [jms, body]
      properties:
        jms: {type: string, examples: ['queue:orders']}
        body: {description: Any JSON.}

    RouteCall:
      type: object
      required: [route]
      properties:
        route: {type: string, examples: ['direct:upload']}
        body: {description: Any JSON.}
    McpCall:
      type: object
      required: [mcp, body]
      properties:
        mcp: {description: The tool., type: string}
        body: {description: Its arguments.}
    MailCall:
      type: object
      required: [mail, body]
      properties:
        mail: {type: string, examples: [message]}
        body: {description: The fields of the step's `mail`.}

    Choice:
      description: What a person sends with an action. A field that the action does not take is refused.
      type: object
      additionalProperties: false
      required: [note]
      properties:
        note: {description: Why. No agent reads it., type: string, minLength: 1, maxLength: 4000}
        message: {description: What the run's agent is told., type: string, maxLength: 4000}
        didNotHappen:
          description: >-
            Your word, after checking at the destination, that the write was not applied. An `unknown-outcome` case needs it for
            `resend`, `revise`, `skip` and `compensate`, a case with `unchecked` writes for `compensate`, and one with
            `leftStanding` to start the child again.
          type: boolean
        result: {description: 'For `confirm`, the result that you found. For `approve` of a validation, a corrected one.'}
        override: {description: 'Your word that the `result` is right, though it does not pass the step''s `validate`.', type: boolean}
        cases:
          description: For a bulk action, the only cases that it may touch.
          type: array
          maxItems: 1000
          items: {type: string, format: uuid}
        input: {description: 'For `revise`, in place of the parts below: the run''s whole input, corrected.', type: object, additionalProperties: true}
        budget:
          description: For `extend`, the limits to replace.
          type: object
          additionalProperties: false
          properties:
            calls: {type: integer, format: int64, minimum: 0}
            cost: {type: number, minimum: 0}
            tokens: {type: number, minimum: 0}
            time: {type: string, examples: [2h]}
        body: {description: For `revise`.}
        form: {description: For `revise`., type: object, additionalProperties: true}
        query: {description: For `revise`., type: object, additionalProperties: true}
        params: {description: For `revise`., type: object, additionalProperties: true}

    BulkReport:
      type: object
      required: [action, resolved, refused, stoppedAgain, underWay, items, next]
      properties:
        action: {$ref: '#/components/schemas/CaseAction'}
        resolved: {type: integer, format: int64}
        refused: {type: integer, format: int64}
        stoppedAgain: {description: How many of the resolved have a new case already., type: integer, format: int64}
        underWay: {description: How many others are of runs that have yet to come to rest., type: integer, format: int64}
        items:
          type: array
          items:
            type: object
            required: [case, run, resolved, detail, runState, nextCase]
            properties:
              case: {type: string, format: uuid}
              run: {description: Null for a named case that does not match., type: [string, 'null']}
              resolved: {type: boolean}
              detail: {description: Why it was refused., type: [string, 'null']}
              runState:
                description: When the report was made. Null if it was refused.
                oneOf:
                  - $ref: '#/components/schemas/RunState'
                  - type: 'null'
              nextCase: {description: The case that its run has opened since., type: [string, 'null'], format: uuid}
        next: {$ref: '#/components/schemas/Cursor'}

    Workflow:
      type: object
      required: [workflow, version, description, owner, keyed, input, steps]
      properties:
        workflow: {type: string}
        version: {type: integer}
        description: {type: string}
        owner: {type: string}
        keyed: {description: Whether it has a key; a request then needs no id., type: boolean}
        input: {description: The JSON Schema of its input; null if it takes any.}
        steps: {type: array, items: {type: string}}

    CatchUp:
      type: object
      required: [active, since, until]
      properties:
        active: {type: boolean}
        since: {description: When it last began. Null if it never has., type: [string, 'null'], format: date-time}
        until: {description: 'When it ends, or ended.', type: [string, 'null'], format: date-time}

    Reload:
      type: object
      required: [workflows, policies, needsRestart]
      properties:
        workflows: {description: The versions in force., type: array, items: {type: string, examples: [refund@2]}}
        policies: {type: array, items: {type: string, examples: [default@1]}}
        needsRestart: {description: Changed properties that only a start reads., type: array, items: {type: string}}

    ReloadPreview:
      type: object
      required: [changes, openRuns, needsRestart]
      properties:
        changes:
          type: array
          items:
            type: object
            required: [subject, name, change]
            properties:
              subject: {type: string, enum: [workflow, camel-file, properties]}
              name: {type: string, examples: [refund, waybill.destinations.crm]}
              change: {type: string, enum: [added, changed, removed]}
        openRuns:
          description: For each version that has runs which have not ended.
          type: array
          items:
            type: object
            required: [version, runs]
            properties:
              version: {type: string, examples: [refund@2]}
              runs: {type: integer, format: int64}
        needsRestart: {description: Changed properties that only a start reads., type: array, items: {type: string}}

    Destination:
      type: object
      required: [name, state, until, pausedBy, failures, backlog, timeout, limits]
      properties:
        name: {type: string}
        state: {type: string, enum: [flowing, paused, throttled, breaker-open, probing, halved]}
        until: {description: When that state ends by itself., type: [string, 'null'], format: date-time}
        pausedBy: {type: [string, 'null']}
        failures: {description: Unknown or transient outcomes in a row., type: integer}
        backlog: {description: The runs that wait for it., type: integer, format: int64}
        tenants:
          description: Up to 20 tenants that are paused or have runs waiting, named like crm@north; left out if there are none.
          type: array
          items: {$ref: '#/components/schemas/Destination'}
        timeout: {description: In ISO 8601., type: string, examples: [PT10S]}
        limits:
          type: object
          required: [rate, concurrency, breakerFailures, breakerCoolDown]
          properties:
            rate: {type: [string, 'null'], examples: [10/s]}
            concurrency: {type: [integer, 'null']}
            breakerFailures: {type: integer}
            breakerCoolDown: {description: In ISO 8601., type: string, examples: [PT30S]}

    Recipes:
      type: object
      required: [destination, owner, recipes, withoutRecipe]
      properties:
        destination: {type: string}
        owner: {description: The team that gets the guard's cases. Null if the destination is not behind it., type: [string, 'null']}
        recipes:
          type: array
          items:
            type: object
            required: [name, call, lookup, undo, source]
            properties:
              name: {type: string}
              call: {type: string, examples: ['POST /repos/{owner}/{repo}/issues', tool create_note]}
              lookup: {type: boolean}
              undo: {type: boolean}
              source: {description: The file or the preset that has it., type: string}
        withoutRecipe:
          description: The busiest first.
          type: array
          items:
            type: object
            required: [call, writes, lastAt, example]
            properties:
              call: {description: A segment that looks like an id is a star., type: string}
              writes: {type: integer, format: int64}
              lastAt: {type: string, format: date-time}
              example: {description: The id of the last run there., type: string}

    DeadLetter:
      type: object
      required: [id, at, kind, cause, client, source, run, body, truncated]
      properties:
        id: {type: string, format: uuid}
        at: {type: string, format: date-time}
        kind:
          description: A `request` could not start a run, and can be replayed. An `exhausted` run is resumed through its case.
          type: string
          enum: [request, exhausted]
        cause: {type: string}
        client: {description: Who sent the request., type: [string, 'null']}
        source: {description: The source that the request came from., type: [string, 'null']}
        run: {description: The id of the exhausted run., type: [string, 'null']}
        body: {description: Null if the message holds neither text nor bytes., type: [string, 'null']}
        truncated: {description: Whether `body` is only the start of it., type: boolean}

    Event:
      description: It holds no payload, and keeps its id if it is delivered again.
      type: object
      required: [id, type, run, workflow, state, correlationId]
      properties:
        id: {type: string, format: uuid}
        type: {type: string, enum: [run.ended, case.opened, case.overdue]}
        run: {type: string}
        workflow: {type: string}
        state: {$ref: '#/components/schemas/RunState'}
        correlationId: {type: string}
        case:
          type: object
          required: [id, kind, step, owner, dueAt]
          properties:
            id: {type: string, format: uuid}
            kind: {$ref: '#/components/schemas/CaseKind'}
            step: {type: string}
            owner: {type: string}
            dueAt: {type: string, format: date-time}
        text: {description: A sentence with a link to the case; only at a team's webhook., type: string}

    Problem:
      description: RFC 9457.
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {description: The cause., type: string}
        run: {description: For a conflict; the id of the run that was there first., type: string}

    Cursor:
      description: Pass it as `cursor` to go on; null at the end.
      type: [string, 'null']

    RunPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Run'}}
        next: {$ref: '#/components/schemas/Cursor'}
        period: {$ref: '#/components/schemas/Period'}

    WritePage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Write'}}
        next: {$ref: '#/components/schemas/Cursor'}
        period: {$ref: '#/components/schemas/Period'}

    ErasureRequest:
      type: object
      required: [subject]
      additionalProperties: false
      properties:
        subject: {description: As a workflow's `subject` gives it., type: [string, number]}

    Erasure:
      type: object
      required: [erased, pending]
      properties:
        erased: {description: The runs that this request has purged., type: integer, format: int64}
        pending: {description: 'Those that will be, once they have ended.', type: integer, format: int64}

    AuditPage:
      type: object
      required: [items, next]
      properties:
        items:
          type: array
          items:
            type: object
            required: [at, actor, action, target]
            properties:
              at: {type: string, format: date-time}
              actor: {description: A client or a person., type: string}
              action: {type: string, examples: [approve, cancel, reveal, reload, pause, replay, discard, erase, sign-in]}
              target: {type: string, examples: [run order-17 of refund, destination crm]}
        next: {$ref: '#/components/schemas/Cursor'}
        period: {$ref: '#/components/schemas/Period'}

    Period:
      description: How `since` and `until` were read; left out if neither was given.
      type: object
      properties:
        since: {description: Included., type: string, format: date-time}
        until: {description: Not included., type: string, format: date-time}
        zone: {description: 'In which a date or time without an offset was read, if there was one.', type: string}

    Write:
      description: A write that stands, or may stand.
      type: object
      required: [run, step, destination, at, state, reference, approvedBy, workflow, runState, client, tenant, correlationId, operationId, purged, labels]
      properties:
        run: {type: string}
        step: {type: string}
        destination: {type: string}
        at: {description: When it was sent., type: string, format: date-time}
        state:
          description: A write is `confirmed`, `submitted`, `pending`, `unknown` or `compensation-pending`.
          $ref: '#/components/schemas/StepState'
        reference: {description: The destination's id for it., type: [string, 'null']}
        approvedBy: {description: 'Who approved it, with commas between several. Null for an agent.', type: [string, 'null']}
        workflow: {type: string}
        runState: {$ref: '#/components/schemas/RunState'}
        client: {type: string}
        tenant: {type: [string, 'null']}
        correlationId: {type: string}
        operationId: {type: [string, 'null'], format: uuid}
        purged: {description: Whether its reference and labels are gone with its run's payloads., type: boolean}
        labels: {type: object, additionalProperties: {type: string}}

    CasePage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Case'}}
        next: {$ref: '#/components/schemas/Cursor'}

    WorkflowPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Workflow'}}
        next: {$ref: '#/components/schemas/Cursor'}

    DestinationPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Destination'}}
        next: {$ref: '#/components/schemas/Cursor'}

    DeadLetterPage:
      type: object
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/DeadLetter'}}
        next: {$ref: '#/components/schemas/Cursor'}

    Task:
      description: One client's runs under one correlation id.
      type: object
      required: [correlationId, client, state, summary, cancellation, spent, budget, runs, earlierRuns]
      properties:
        correlationId: {type: string}
        client: {type: string}
        state:
          description: >-
            An `open` task takes new runs. In `needs-review` its cancellation waits for a case. Once it is `cancelled`, all its
            runs have ended, and are undone but for their `standing`.
          type: string
          enum: [open, cancelling, needs-review, cancelled]
        summary: {type: string}
        cancellation:
          description: Null while it is open.
          type: [object, 'null']
          required: [at, by, waitsFor]
          properties:
            at: {type: string, format: date-time}
            by: {type: string}
            waitsFor: {description: The run whose turn it is; null once all have ended., type: [string, 'null']}
        spent: {$ref: '#/components/schemas/Spend'}
        budget:
          description: What its runs may spend together. A null is no limit.
          type: [object, 'null']
          required: [calls, cost, tokens, time, until]
          properties:
            calls: {type: [integer, 'null'], format: int64}
            cost: {type: [number, 'null']}
            tokens: {type: [number, 'null']}
            time: {type: [string, 'null'], examples: [1h 30m]}
            until: {description: When its time runs out., type: [string, 'null'], format: date-time}
        runs: {description: Oldest first., type: array, items: {$ref: '#/components/schemas/TaskRun'}}
        earlierRuns: {description: How many older runs are left out., type: integer}

    TaskRun:
      description: A run in brief.
      type: object
      required: [id, workflow, state, acceptedAt, spent, standing, summary, openCases]
      properties:
        id: {type: string}
        workflow: {type: string}
        state: {$ref: '#/components/schemas/RunState'}
        acceptedAt: {type: string, format: date-time}
        spent: {$ref: '#/components/schemas/Spend'}
        standing: {type: array, items: {type: string}}
        summary: {type: string}
        openCases:
          type: array
          items:
            type: object
            required: [id, kind, owner, dueAt, reason]
            properties:
              id: {type: string, format: uuid}
              kind: {$ref: '#/components/schemas/CaseKind'}
              owner: {type: string}
              dueAt: {type: string, format: date-time}
              reason: {type: string}

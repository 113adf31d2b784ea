openapi: 3.0.3
info:
  title: Keyshift
  version: "1"
  description: >-
    Addresses are spelled as Terraform spells them. Answers may gain fields. A server on loopback
    with no public URL needs no token, and one with --private needs a full token for reading too.
  license: { name: Apache-2.0 }
servers:
  - url: /api/v1
security: [{}, { token: [] }]
paths:
  /uploads:
    post:
      operationId: createUpload
      summary: Store a plan or state, or several as a set
      security: [{ token: [] }]
      parameters:
        - { name: title, in: query, description: "Without it, a name is made up; see search.md.", schema: { type: string } }
        - { name: project, in: query, schema: { type: string } }
        - { name: branch, in: query, schema: { type: string } }
        - { name: commit, in: query, schema: { type: string } }
        - { name: review_url, in: query, schema: { type: string, maxLength: 1000 } }
        - name: Idempotency-Key
          in: header
          description: The same caller, key and files get the first answer again.
          schema: { type: string }
      requestBody:
        required: true
        description: Each file may be gzipped. A form may hold the query's parameters as fields.
        content:
          application/json: { schema: { type: object } }
          application/octet-stream: { schema: { type: string, format: binary } }
          multipart/form-data:
            schema:
              type: object
              anyOf: [{ required: [file] }, { required: [found] }]
              properties:
                file: { type: array, items: { type: string, format: binary } }
                found:
                  type: array
                  description: Files of a folder, under their paths. One that cannot be read is passed over or left out; see inputs.md.
                  items: { type: string, format: binary }
                left_out:
                  type: array
                  description: "Files that the caller could not read, each as a cause, a space and a name: `binary_plan prod/tfplan`."
                  items: { type: string }
                source:
                  type: array
                  description: A saved plan, a ZIP of the folder, or single files under their paths. With several plans it must come first.
                  items: { type: string, format: binary }
      responses:
        "201":
          description: It is stored.
          content: { application/json: { schema: { $ref: "#/components/schemas/Created" } } }
        default: { $ref: "#/components/responses/Error" }
    get:
      operationId: listUploads
      summary: List plans and states, newest first
      security: [{ token: [] }]
      parameters:
        - name: q
          in: query
          description: >-
            Words that must all occur in the title, origin or headline, or in the title given to the upload's set;
            or the whole id, name or address of an object in the upload. Case does not matter.
          schema: { type: string, maxLength: 2048 }
        - { name: project, in: query, schema: { type: string } }
        - { name: page, in: query, schema: { type: integer, minimum: 1, default: 1 } }
        - { name: per_page, in: query, schema: { type: integer, minimum: 1, maximum: 200, default: 50 } }
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [uploads]
                properties:
                  uploads: { type: array, items: { $ref: "#/components/schemas/Listed" } }
                  next_page: { type: integer, description: Absent on the last page. }
                  unindexed: { $ref: "#/components/schemas/Unindexed" }
                  unreadable: { $ref: "#/components/schemas/Unreadable" }
                  objects_next:
                    type: string
                    description: Present if older uploads were searched by their words alone. Give it to /objects as `after` to search their objects.
        default: { $ref: "#/components/responses/Error" }
  /objects:
    get:
      operationId: findObjects
      summary: The uploads that have an object, newest first, and what each does to it
      security: [{ token: [] }]
      parameters:
        - { name: q, in: query, required: true, description: "An id, name, IP address or Terraform address. Case does not matter.", schema: { type: string, maxLength: 2048 } }
        - name: match
          in: query
          description: Without it, `whole` if any object has all of `q` as such a value, and else `part`. A part needs three characters.
          schema: { type: string, enum: [whole, part] }
        - { name: touched, in: query, description: "With 1, only objects that the upload changes, or may change.", schema: { type: integer, enum: [0, 1] } }
        - { name: project, in: query, schema: { type: string } }
        - { name: after, in: query, description: "The `next` of the page before. Send that page's `match` with it.", schema: { type: string } }
        - { name: per_page, in: query, schema: { type: integer, minimum: 1, maximum: 50, default: 20 } }
      responses:
        "200":
          description: One page. It may be short, or empty, and still have a `next`.
          content:
            application/json:
              schema:
                type: object
                required: [uploads, match]
                properties:
                  uploads:
                    type: array
                    items:
                      allOf:
                        - $ref: "#/components/schemas/Listed"
                        - type: object
                          required: [objects]
                          properties:
                            objects: { type: array, maxItems: 5, items: { $ref: "#/components/schemas/Object" } }
                            more_objects: { type: integer, description: How many others match. Absent if none. }
                  match: { type: string, enum: [whole, part], description: The one that was used. }
                  next: { type: string, description: Absent once the oldest upload has been searched. }
                  unindexed: { $ref: "#/components/schemas/Unindexed" }
                  unreadable: { $ref: "#/components/schemas/Unreadable" }
        default: { $ref: "#/components/responses/Error" }
  /uploads/{id}:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: getUpload
      summary: Counts and findings
      responses:
        "200":
          description: What `keyshift explain --format json` prints.
          content: { application/json: { schema: { $ref: "#/components/schemas/Report" } } }
        default: { $ref: "#/components/responses/Error" }
    patch:
      operationId: renameUpload
      summary: Rename an upload
      security: [{ token: [] }]
      requestBody: { $ref: "#/components/requestBodies/Renaming" }
      responses:
        "200":
          description: It has the new title, as that is stored.
          content: { application/json: { schema: { $ref: "#/components/schemas/Listed" } } }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: deleteUpload
      summary: Delete an upload
      security: [{ token: [] }]
      responses:
        "204": { description: It is gone. }
        default: { $ref: "#/components/responses/Error" }
  /uploads/{id}/document:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: getDocument
      summary: The stored file, without secrets
      responses:
        "200":
          description: A plan or state that can be uploaded again.
          content: { application/json: { schema: { type: object } } }
        default: { $ref: "#/components/responses/Error" }
  /uploads/{id}/links:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: getLinks
      summary: The attributes that point at other instances
      parameters:
        - { name: side, in: query, schema: { type: string, enum: [before, after], default: after } }
      responses:
        "200":
          description: The links on one side of the apply.
          content:
            application/json:
              schema:
                type: object
                required: [links]
                properties:
                  links: { type: array, items: { $ref: "#/components/schemas/Link" } }
                  shared:
                    description: Long lists of dependencies, if they would make more than 50,000 links. Each of `from` depends on each of `to`.
                    type: array
                    items:
                      type: object
                      required: [from, to]
                      properties:
                        from: { $ref: "#/components/schemas/Strings" }
                        to: { $ref: "#/components/schemas/Strings" }
        default: { $ref: "#/components/responses/Error" }
  /uploads/{id}/refactor:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: getRefactor
      summary: Predict and write a refactor to for_each
      parameters:
        - { name: resource, in: query, required: true, description: A resource or module call. Several are merged., schema: { $ref: "#/components/schemas/Strings" } }
        - { name: key, in: query, description: "A template such as {tags.Name}. By default that of the least harmful route.", schema: { type: string } }
        - { name: into, in: query, description: The name of the merged resource., schema: { type: string } }
        - { name: without, in: query, description: Members of the family that keep their keys., schema: { $ref: "#/components/schemas/Strings" } }
        - { name: remove, in: query, description: Instances to remove. At most 1000., schema: { $ref: "#/components/schemas/Strings" } }
        - { name: add, in: query, description: An item to add., schema: { type: string } }
        - { name: at, in: query, description: "Its place in the list, from 1; 0 is the end.", schema: { type: integer } }
        - { name: keep, in: query, description: "Keep what the plan destroys, beside what it creates.", schema: { type: string, enum: [both] } }
        - { name: pin, in: query, description: Existing objects keep whatever follows position., schema: { type: string, enum: ["1"] } }
      responses:
        "200":
          description: The refactor. If the key cannot work, `problems` says why.
          content: { application/json: { schema: { $ref: "#/components/schemas/Refactor" } } }
        default: { $ref: "#/components/responses/Error" }
  /uploads/{id}/fix:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: getFix
      summary: The patch to the upload's sources that cures its findings
      parameters:
        - { name: also, in: query, description: "Ids of other workspaces' uploads that the patch must serve. For a member, the rest of the upload's set is added.", schema: { $ref: "#/components/schemas/Strings" } }
        - { name: var, in: query, description: "A later change, as NAME=VALUE, that the patch must make safe too.", schema: { $ref: "#/components/schemas/Strings" } }
      responses:
        "200":
          description: The patch, which is empty if there is nothing to fix. An upload without its own sources is an error.
          content: { application/json: { schema: { $ref: "#/components/schemas/Fix" } } }
        default: { $ref: "#/components/responses/Error" }
  /uploads/{id}/whatif:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: getWhatIf
      summary: The plan that other values of the variables would give
      parameters:
        - { name: var, in: query, description: "NAME=VALUE, for a variable or for a literal such as local.zones.", schema: { $ref: "#/components/schemas/Strings" } }
        - { name: fixed, in: query, description: With the patch that makes this change safe., schema: { type: string, enum: ["0", "1"] } }
      responses:
        "200":
          description: What `keyshift whatif --format json` prints. A value that Terraform would refuse is an error.
          content: { application/json: { schema: { $ref: "#/components/schemas/WhatIf" } } }
        default: { $ref: "#/components/responses/Error" }
  /sets/{id}:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      operationId: getSet
      summary: A set and its uploads, worst first
      responses:
        "200":
          description: The set.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Stored"
                  - type: object
                    required: [uploads]
                    properties:
                      uploads: { type: array, items: { $ref: "#/components/schemas/Listed" } }
        default: { $ref: "#/components/responses/Error" }
    patch:
      operationId: renameSet
      summary: Rename a set
      security: [{ token: [] }]
      requestBody: { $ref: "#/components/requestBodies/Renaming" }
      responses:
        "200":
          description: It has the new title, as that is stored.
          content: { application/json: { schema: { $ref: "#/components/schemas/Listed" } } }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: deleteSet
      summary: Delete a set and its uploads
      security: [{ token: [] }]
      responses:
        "204": { description: They are gone. }
        default: { $ref: "#/components/responses/Error" }
  /compare:
    get:
      operationId: compare
      summary: Compare two uploads, object by object
      parameters:
        - { name: before, in: query, required: true, schema: { type: string } }
        - { name: after, in: query, required: true, schema: { type: string } }
      responses:
        "200":
          description: What `keyshift compare --format json` prints.
          content: { application/json: { schema: { $ref: "#/components/schemas/Comparison" } } }
        default: { $ref: "#/components/responses/Error" }
components:
  securitySchemes:
    token: { type: http, scheme: bearer }
  parameters:
    id: { name: id, in: path, required: true, schema: { type: string } }
  requestBodies:
    Renaming:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [title]
            properties:
              title: { type: string, minLength: 1, description: "It is put on one line, loses what is plainly a credential, and is cut to 200 characters." }
  responses:
    Error:
      description: A 4xx or 5xx status. api.md lists the codes.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error:
                type: object
                required: [code, message]
                properties: { code: { type: string }, message: { type: string } }
  schemas:
    Strings: { type: array, items: { type: string } }
    Kind: { type: string, enum: [plan, state] }
    Acceptance:
      type: object
      description: Present if the uploader intends it.
      required: [reason]
      properties:
        reason: { type: string, description: Empty if none was given. }
    Severity: { type: string, enum: [danger, warning, info] }
    Route: { type: string, enum: [none, for_each, pin, keep-both, reorder, moved] }
    Basis: { type: string, enum: [known, evaluated, inferred, resource] }
    Location:
      type: object
      description: A line of the sources. The path starts at the root module's folder.
      required: [file, line]
      properties: { file: { type: string }, line: { type: integer } }
    Created:
      type: object
      required: [id, url, kind]
      properties:
        id: { type: string }
        url: { type: string }
        kind: { type: string, enum: [plan, state, set] }
        uploads: { type: array, description: "Of a set, in the order they were sent.", items: { $ref: "#/components/schemas/Created" } }
    Counts:
      type: object
      description: A replacement is one add and one destroy.
      required: [add, change, destroy]
      properties: { add: { type: integer }, change: { type: integer }, destroy: { type: integer } }
    Summary:
      allOf:
        - $ref: "#/components/schemas/Counts"
        - type: object
          required: [instances, move, import, forget]
          properties:
            instances: { type: integer, description: Managed instances. }
            move: { type: integer }
            import: { type: integer }
            forget: { type: integer }
            unknown: { type: integer, description: Changes with an action that this release does not know. }
    Stored:
      type: object
      required: [id, kind, title, project, branch, commit, review_url, created_at, summary, severity, headline]
      properties:
        id: { type: string }
        kind: { type: string, enum: [plan, state, set] }
        title: { type: string }
        project: { type: string }
        branch: { type: string }
        commit: { type: string }
        review_url: { type: string }
        created_at: { type: string, format: date-time }
        expires_at: { type: string, format: date-time }
        summary: { $ref: "#/components/schemas/Summary" }
        severity: { type: string, enum: ["", danger, warning, info], description: "Of the worst thing in it: a finding, lost data, wider access, a failed check or a provider action." }
        headline: { type: string, description: Says what that is. }
        data_lost: { type: integer, description: How many objects lose their data. Absent if none. }
        source_files: { type: integer, description: Absent without sources. }
        left_out:
          type: object
          description: The files of a set's folder that may stand for a plan, and could not be read. Absent if none.
          required: [count, files]
          properties:
            count: { type: integer }
            files:
              type: array
              maxItems: 100
              items:
                type: object
                required: [name, cause]
                properties:
                  name: { type: string }
                  cause:
                    type: string
                    description: inputs.md says what each means.
                    enum: [binary_plan, plan_text, event_stream, encrypted, empty_file, empty_state, not_json, other_json,
                      truncated, several_documents, unsupported_version, malformed]
        damaged: { type: boolean, description: "The stored counts could not be read, so the zeros in summary mean nothing. Absent otherwise." }
    Listed:
      allOf:
        - $ref: "#/components/schemas/Stored"
        - type: object
          required: [url]
          properties:
            url: { type: string }
            set: { type: string, description: The id of the set that holds it. }
    Unindexed: { type: integer, description: How many uploads were passed over because they are still to be indexed. Absent if none. }
    Unreadable: { type: integer, description: How many uploads were passed over because they are damaged. Absent if none. }
    Object:
      type: object
      required: [address, effects, touched, url]
      properties:
        address: { type: string, description: "Of its instance, or else of the one that declares or attaches it." }
        place:
          type: string
          enum: [inline, outside, drift, deferred]
          description: "For an object without an instance: a disk declared on its host, an id that an attachment names, or an entry in that section of the plan."
        id: { type: string }
        name: { type: string }
        touched: { type: boolean, description: "The upload changes it, or may." }
        url: { type: string, description: The page that shows it in this upload. }
        more_effects: { type: integer, description: How many are left out. Absent if none. }
        effects:
          type: array
          maxItems: 6
          items:
            type: object
            required: [kind, sentence]
            properties:
              kind:
                type: string
                description: search.md says what each means, and what from, to and other hold.
                enum: [destroyed, rebuilt, updated, created, forgotten, imported, readdressed, renamed, recreated, recreates, deferred, drifted, vanished,
                  untold, left-alone, held, read, moved, reslotted, reattached, attached, detached, host-untold, hosted, gains, loses, regains, may-lose]
              from: { type: string }
              to: { type: string }
              other: { type: string }
              new: { type: boolean, description: The object that a host gains is created by the plan. Absent otherwise. }
              basis: { type: string, enum: [inferred, evaluated], description: Absent for what the upload states. }
              sentence: { type: string }
    Findings:
      type: array
      items:
        type: object
        required: [kind, severity, title, explanation, evidence, remedy, pairs]
        properties:
          id: { type: string, description: Stays the same while the same thing happens to the same objects. }
          accepted: { $ref: "#/components/schemas/Acceptance" }
          kind: { type: string, enum: [rewired, reslotted, shift, rekeyed, keys-replaced, scale-down, conflict, incomplete] }
          severity: { $ref: "#/components/schemas/Severity" }
          title: { type: string }
          explanation: { type: string }
          evidence: { $ref: "#/components/schemas/Strings" }
          remedy: { type: string }
          pairs:
            type: array
            description: What the fields hold depends on the kind; see findings.md.
            items:
              type: object
              required: [object, from, to]
              properties: { object: { type: string }, from: { type: string }, to: { type: string }, basis: { $ref: "#/components/schemas/Basis" } }
          knock_on: { type: array, items: { type: object } }
          moved_hcl: { type: string }
          script: { type: string, description: "For sh, where moved blocks cannot be used." }
          candidates: { type: array, items: { type: object } }
          unpaired: { $ref: "#/components/schemas/Strings" }
          refactor: { $ref: "#/components/schemas/Strings" }
          location: { $ref: "#/components/schemas/Location" }
          cause: { type: string, description: What the code at the location does. }
          remedy_outcome:
            description: The plan that the remedy is predicted to give.
            allOf:
              - $ref: "#/components/schemas/Counts"
              - type: object
                required: [route, unsure, data_lost, sentence, remaining]
                properties:
                  route: { $ref: "#/components/schemas/Route" }
                  key: { type: string }
                  pin: { type: boolean }
                  unsure: { type: integer }
                  data_lost: { $ref: "#/components/schemas/Strings" }
                  sentence: { type: string }
                  remaining: { type: array, description: The titles of its findings., items: { type: string } }
    Report:
      type: object
      required: [id, kind, tool, version, summary, hidden, findings, notes, hazards]
      properties:
        id: { type: string }
        kind: { $ref: "#/components/schemas/Kind" }
        tool: { type: string }
        version: { type: string }
        summary: { $ref: "#/components/schemas/Summary" }
        hidden: { type: integer, description: How many secrets were removed. }
        findings: { $ref: "#/components/schemas/Findings" }
        notes:
          type: array
          description: What the plan cannot tell.
          items:
            type: object
            required: [severity, title, detail]
            properties:
              id: { type: string, description: As a finding's. Only that of the note on lost data can be accepted. }
              accepted: { $ref: "#/components/schemas/Acceptance" }
              severity: { $ref: "#/components/schemas/Severity" }
              title: { type: string }
              detail: { type: string }
              location: { $ref: "#/components/schemas/Location" }
              cause: { type: string }
        sources:
          type: object
          description: Absent without sources.
          required: [files, checked, differing]
          properties:
            files: { type: integer }
            checked: { type: integer, description: "Arguments, sets of instance keys and blocks that were compared with the upload." }
            differing: { type: integer }
            problems: { $ref: "#/components/schemas/Strings" }
        hazards:
          type: array
          description: Ordinary next edits that would raise a danger, the worst first. They are tried only on a quiet plan or a state with sources.
          items:
            type: object
            required: [variable, value, title]
            properties:
              variable: { type: string }
              value: { type: string, description: As --var takes it. }
              title: { type: string }
              with: { type: array, items: { type: string }, description: "The same edit to the lists that go with this one, as NAME=VALUE." }
              kind: { type: string, description: Of the finding that it would raise. }
              finding: { type: string, description: Its title. }
        hazards_untried: { type: array, items: { type: string }, description: Variables that the bounded search did not finish. }
    WhatIf:
      allOf:
        - $ref: "#/components/schemas/Report"
        - type: object
          required: [variables, instances]
          properties:
            summary: { type: object, required: [unsure], properties: { unsure: { type: integer, description: Instances that are in none of the counts. } } }
            variables: { type: object, additionalProperties: { type: string }, description: Those that are changed. }
            instances: { type: array, description: What happens in each block that fares otherwise than in the upload., items: { type: object, required: [address, action] } }
            fix: { $ref: "#/components/schemas/Fix" }
            inputs: { type: array, description: "Without `var`: what decides on the instances.", items: { type: object, required: [name, type, value] } }
    Link:
      type: object
      required: [from, attribute, to, basis]
      properties:
        from: { type: string }
        attribute: { type: string }
        to: { type: string }
        basis: { $ref: "#/components/schemas/Basis" }
        rule: { type: string, description: How it was inferred. }
    Moves:
      type: array
      items:
        type: object
        required: [from, to]
        properties: { from: { type: string }, to: { type: string } }
    Outcome:
      type: object
      nullable: true
      required: [add, change, destroy]
      properties:
        add: { type: integer }
        change: { type: integer }
        destroy: { type: integer }
        unsure: { type: integer }
        instances: { type: array, items: { type: object, required: [address, action] } }
        data_lost: { type: array, description: "Present addresses of the objects whose data is destroyed, or may be.", items: { type: string } }
        findings: { $ref: "#/components/schemas/Findings" }
        severity: { $ref: "#/components/schemas/Severity" }
        sentence: { type: string }
    Refactor:
      type: object
      required: [key, moves, problems, moved_hcl, outcomes]
      properties:
        resources: { $ref: "#/components/schemas/Strings" }
        key: { type: string }
        pin: { type: boolean }
        recommended: { $ref: "#/components/schemas/Route" }
        suggestions:
          type: array
          description: The least harmful first.
          items:
            type: object
            required: [key, example, reason]
            properties: { pin: { type: boolean }, severity: { $ref: "#/components/schemas/Severity" }, sentence: { type: string } }
        problems: { $ref: "#/components/schemas/Strings" }
        warnings: { $ref: "#/components/schemas/Strings" }
        inferred: { type: boolean, description: Some key is reached through an inferred link. }
        family: { type: array, items: { type: object, required: [address, included] } }
        indexers: { type: array, items: { type: object, required: [address, argument, target, expression] } }
        moves: { $ref: "#/components/schemas/Moves" }
        count_moves: { $ref: "#/components/schemas/Moves" }
        count_outcome: { $ref: "#/components/schemas/Outcome" }
        moved_hcl: { type: string }
        hcl: { type: string }
        sh: { type: string }
        powershell: { type: string }
        count_sh: { type: string }
        count_powershell: { type: string }
        patch: { type: string, description: "With sources, the refactor as a unified diff. Empty if none is offered." }
        fix: { $ref: "#/components/schemas/Fix" }
        outcomes:
          type: object
          required: [planned, without_moved, with_moved]
          properties:
            planned: { $ref: "#/components/schemas/Outcome" }
            without_moved: { $ref: "#/components/schemas/Outcome" }
            with_moved: { $ref: "#/components/schemas/Outcome" }
    Fix:
      type: object
      required: [patch, script, outcome, title, steps, remaining, warnings, workspaces]
      properties:
        patch: { type: string, description: "A unified diff for `patch -p1`. Also empty if it would have to quote a hidden line, as the first warning then says." }
        script: { type: string, description: "`state mv` for sh, where moved blocks cannot be used. It must be run along with the patch." }
        outcome: { $ref: "#/components/schemas/Outcome" }
        title: { type: string }
        steps: { type: array, items: { type: object, required: [title, blocks] } }
        remaining:
          type: array
          description: The findings that the patch leaves.
          items:
            type: object
            required: [title, reason]
            properties:
              kind: { type: string }
              severity: { $ref: "#/components/schemas/Severity" }
              location: { type: object, required: [file, line] }
        warnings: { $ref: "#/components/schemas/Strings" }
        workspaces:
          type: array
          description: The other workspaces that were checked.
          items:
            type: object
            required: [name, script, outcome]
            properties: { outcome: { $ref: "#/components/schemas/Outcome" } }
    LinkChanges:
      type: array
      items:
        type: object
        required: [attribute, before, after]
        properties: { attribute: { type: string }, before: { type: string }, after: { type: string } }
    Comparison:
      type: object
      required: [mode, verdict, unrelated, kinds, summary, findings, differences, outputs, uncompared_outputs, moves, hidden]
      properties:
        mode: { type: string, enum: [plans, states, applied, pending] }
        verdict: { type: string }
        severity: { $ref: "#/components/schemas/Severity" }
        unrelated: { type: boolean, description: The sides have no object in common. }
        kinds: { type: array, minItems: 2, maxItems: 2, items: { $ref: "#/components/schemas/Kind" } }
        summary:
          type: object
          required: [before, after]
          properties: { before: { $ref: "#/components/schemas/Summary" }, after: { $ref: "#/components/schemas/Summary" } }
        findings:
          type: object
          required: [resolved, introduced, remaining]
          properties:
            resolved: { $ref: "#/components/schemas/Findings" }
            introduced: { $ref: "#/components/schemas/Findings" }
            remaining: { $ref: "#/components/schemas/Findings" }
        differences:
          type: array
          items:
            type: object
            required: [before, after, change, fates]
            properties:
              before: { type: string, description: Its address; empty if that side lacks it. }
              after: { type: string }
              name: { type: string }
              change:
                type: string
                enum: [went, replaced, fate, values, came]
                description: After any apply, an object that `went` exists only on the before side, and one that `came` only on the other.
              fates: { $ref: "#/components/schemas/Strings" }
              attributes: { $ref: "#/components/schemas/Strings" }
              links: { $ref: "#/components/schemas/LinkChanges" }
              hidden_changes: { type: array, description: Attributes in which one side changes a secret., items: { type: string } }
              rebuilt: { type: boolean, description: Another object has its id. }
              ip: { type: string }
              data_lost: { type: boolean, description: "It held data, and the second state lacks it or has another in its place." }
              intended: { type: boolean, description: "The second plan destroys it, and a shift in the first shows that it left its list." }
        ending_moves:
          type: array
          description: The objects at two addresses that a plan destroys or forgets. Absent if none.
          items:
            type: object
            required: [from, to, fates]
            properties: { from: { type: string }, to: { type: string }, fates: { $ref: "#/components/schemas/Strings" } }
        outputs:
          type: array
          description: The root outputs that are known to differ, by name.
          items:
            type: object
            required: [name, change, parts]
            properties:
              name: { type: string }
              change: { type: string, enum: [added, removed, changed], description: From the before side to the after side. }
              doubt: { type: string, enum: [hidden, unknown], description: Some of the output cannot be seen. }
              parts:
                type: array
                description: What differs. A secret is `(hidden)`. An unknown value is null, or is left out of its object.
                items:
                  type: object
                  required: [path]
                  properties:
                    path: { type: string, description: It starts with the output's name. }
                    before: { nullable: true, description: Any value; absent if that side has none. }
                    after: { nullable: true }
        uncompared_outputs:
          type: array
          description: The root outputs that may or may not differ.
          items:
            type: object
            required: [name, doubt, changed_by_plan]
            properties:
              name: { type: string }
              doubt: { type: string, enum: [hidden, unknown, unplanned] }
              changed_by_plan:
                type: array
                description: For each side, whether it is a plan that changes the output.
                minItems: 2
                maxItems: 2
                items: { type: boolean }
        moves: { $ref: "#/components/schemas/Moves" }
        moved_hcl: { type: string, description: Between two states. }
        script: { type: string, description: "`state mv` commands for sh, where the version of Terraform has no moved blocks." }
        unmovable: { type: integer, description: Moves that neither moved_hcl nor script makes. }
        unproven: { type: integer, description: Moves that may be rebuilds. }
        hidden: { type: integer, description: Values that could not be compared. }
        inferences:
          type: object
          required: ["true", "false"]
          properties: { "true": { type: integer }, "false": { $ref: "#/components/schemas/LinkChanges" } }

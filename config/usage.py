"""What `mailroom` prints when it is given no command.

Django's own list buries ours among its own, and loading each command for its help takes seconds.
"""

USAGE = """\
Usage: mailroom COMMAND [OPTIONS]

Running
  demo              try it, with a sample shop and mail
  up                run everything, until Ctrl-C
  web, qcluster, clock, fetch_mail
                    run one part of `up` alone

The shop
  load_shop         load a folder with shop.json, catalog.csv and policies/
  import_catalog    import products from a spreadsheet
  reindex           add documents, and bring the search index up to date
  ask               ask the agents about products, documents or the calendar

Mail
  import_mail       store .eml, mbox or Maildir mail for the workers
  inspect           print how a mail is read
  triage            store a mail and run the agents on it now
  approvals         list, show, approve or reject drafts

Models and other programs
  use_model         set up a chat model
  evaluate          score the drafts against labels or past decisions
  train_classifier  fit the built-in classifier again
  mcp               serve the calendar, catalogue and policies over MCP
  api_token         make, list or revoke API tokens

Operating
  doctor            check each part, and say how to mend it
  backup, restore   write everything to one file, or bring it back
  customer          export or erase one customer's data
  changepassword    set a user's password

`mailroom COMMAND --help` lists the options, and `mailroom help` adds Django's commands."""

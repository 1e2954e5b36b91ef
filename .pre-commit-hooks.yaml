- id: stet-check
  name: stet check
  description: Stops a commit that breaks a lock of .stetlocks or a KEEP AS-IS comment. Needs stet on PATH.
  entry: stet check --staged
  language: system
  pass_filenames: false
  always_run: true

- name: sorts lines by their first level
  input:
    log: |
      09:00 INFO retrying after ERROR
      09:01 WARN disk is 91% full
      09:02 ERROR payment failed
      ~~ noise with no error in it
  expect:
    status: succeeded
    result:
      content: "Errors: 1. Warnings: 1. Unrecognised lines: 1."
      data:
        errors: [{ line: 3, text: 09:02 ERROR payment failed }]
        warnings: [{ line: 2 }]
        unrecognised: [{ line: 4 }]
        truncated: []

- name: keeps a traceback with its error, and counts a bare one as an error
  input:
    log: |
      ERROR charge failed
      Traceback (most recent call last):
        File "billing.py", line 88, in charge
      TimeoutError: no answer
      INFO next request
      java.lang.NullPointerException: name
          at Main.run(Main.java:4)
  expect:
    result:
      data:
        errors: [{ line: 1, more_lines: 3 }, { line: 6, more_lines: 1 }]
        unrecognised: []

- name: reads JSON, logfmt, nginx, Apache, coloured and Chinese lines with Windows line ends
  input:
    log: "{\"msg\":\"ERROR budget ok\",\"level\":\"info\"}\r\n{\"level\":50}\r\nts=1 level=warn msg=slow\r\n[error] 7#7: no upstream\r\n[core:warn] busy\r\n\e[31mFATAL\e[0m stopped\r\n【错误】连接断开\r\n警告：磁盘将满"
  expect:
    result:
      data:
        errors: [{ line: 2 }, { line: 4 }, { line: 6, text: FATAL stopped }, { line: 7 }]
        warnings: [{ line: 3 }, { line: 5 }, { line: 8 }]
        unrecognised: []

- name: says when it cuts a list short
  input:
    log: "ERROR one\nERROR two\nERROR three\nWARN four"
    max_items: 2
  expect:
    result:
      content: "Errors: 3. Warnings: 1. Unrecognised lines: 0. Cut short at 2: errors."
      data:
        errors: [{ line: 1 }, { line: 2 }]
        counts: { errors: 3, warnings: 1, unrecognised: 0 }
        truncated: [errors]

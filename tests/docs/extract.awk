# Turns the C++ in Markdown pages into one GoogleTest source. docs/development.md has the rules.

function end_block() {
  if (block ~ /(^|\n)int main\(\)/) {
    name = page "_program_at_" start
    runner = block ~ /MPI_Init/ ? "run_on_two_ranks" : "run"
    tests = tests "namespace " name " {\n" block "TEST_F(Manual, " name ") { " runner "(main); }\n}\n"
  } else {
    body = body "{\n" block
    braces = braces "}"
  }
  closer = ""
}

function end_page() {
  if (closer != "") {
    print file ":" start ": this block never ends" >"/dev/stderr"
    failed = 1
  }
  if (body != "") tests = tests "TEST_F(Manual, " page ") {\n" body braces "\n}\n"
  body = braces = closer = ""
}

FNR == 1 {
  end_page()
  file = page = FILENAME
  sub(/\.md$/, "", page)
  gsub(/[^A-Za-z0-9]/, "_", page)
}

{ sub(/\r$/, "") }

closer != "" && $0 ~ closer { end_block(); next }
closer != "" && /^ *#include/ { includes = includes $0 "\n"; block = block "\n"; next }
closer != "" { block = block $0 "\n"; next }

/^ *(```|<!--) *(cpp|c\+\+) *$/ {
  closer = /```/ ? "^ *```" : "^ *-->"
  start = FNR
  block = "#line " (FNR + 1) " \"" file "\"\n"
}

END {
  end_page()
  if (failed || tests == "") exit 1
  print "#include <talus/talus.h>\n#include <talus/tests/docs/manual.h>\n" includes
  print "using talus::test::Manual;\n" tests
}

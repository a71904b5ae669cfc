workspace(name = "talus")

load("//tools/bazel:repositories.bzl", "talus_repositories")

talus_repositories()

workspace(name = "talus")

load("//tools/bazel:repositories.bzl", "talus_development_repositories", "talus_repositories")

talus_repositories()

talus_development_repositories()

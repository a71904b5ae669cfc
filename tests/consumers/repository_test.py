from pathlib import Path


def test_a_clone_has_the_working_tree(run, repository, tmp_path):
    run("git", "clone", "--branch", "main", repository.as_uri(), tmp_path)
    assert (tmp_path / "tests/consumers/repository_test.py").read_text() == Path(
        __file__
    ).read_text()

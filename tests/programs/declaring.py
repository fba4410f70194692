"""Puts a test's own schemes in the place of the built-in ones."""

from kyanite.programs import catalogue, images


def declare_schemes(folder, monkeypatch):
    """Until the test ends, the catalogue is that of the `scheme.toml` files under `folder`."""
    monkeypatch.setenv("KYANITE_CACHE", str(folder / "cache"))
    monkeypatch.setattr(catalogue, "FOLDER", folder)
    monkeypatch.setattr(images, "_loaded", {})

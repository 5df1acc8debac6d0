import pytest


@pytest.fixture
def server(fabl_serve):
    """These tests compare a site with a server, whatever ON_SITE says."""
    return fabl_serve

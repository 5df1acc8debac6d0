import pytest


@pytest.fixture
def server(fabl_serve):
    """These tests compare a site with a server, whatever ON_SITE says."""
    return fabl_serve


@pytest.fixture
def page(new_page):
    return new_page(service_workers="allow")

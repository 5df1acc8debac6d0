"""What a build keeps for the next one."""

from fabl.site import build
from fabl.site.kernels import compile_kernels


def test_a_second_build_compiles_no_kernel(site_folder, tmp_path):
    compiled = []
    compile_kernels(build.cache_folder().absolute(), tmp_path, compiled.append)
    assert compiled == []

from eps_core.base.wording import percent


def test_only_none_and_all_read_as_0_and_100_percent():
    shares = (0, 1e-6, 0.454, 0.999999, 1)
    assert [percent(share, 1) for share in shares] == ["0%", "<0.1%", "45.4%", ">99.9%", "100%"]
    assert [percent(share, 0) for share in shares] == ["0%", "<1%", "45%", ">99%", "100%"]
    assert [percent(share) for share in shares] == ["0%", "0.0001%", "45.4%", "99.9999%", "100%"]

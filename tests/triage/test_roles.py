from triage import roles


def test_each_role_may_do_more_than_the_one_below(viewer, staff, owner):
    def may(user):
        return [user.has_perm(permission) for permission in (roles.READ, roles.DECIDE, roles.SET_UP)]

    assert may(viewer) == [True, False, False]
    assert may(staff) == [True, True, False]
    assert may(owner) == [True, True, True]
    assert [roles.role_of(user) for user in (viewer, staff, owner)] == ["viewer", "staff", "owner"]

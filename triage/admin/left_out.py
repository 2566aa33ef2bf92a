"""Other apps' admin pages that staff should not meet. The Team page and `doctor` do their jobs."""

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django_q import admin as queue_admin

for model, model_admin in list(admin.site._registry.items()):
    if type(model_admin).__module__ in (auth_admin.__name__, queue_admin.__name__):
        admin.site.unregister(model)

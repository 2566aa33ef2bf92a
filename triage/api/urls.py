"""The API at /api/. Operations take a token; the page that describes them takes a login."""

from django.contrib.auth.decorators import login_not_required, login_required
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.generic import RedirectView
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError

from config.errors import MailroomError
from triage.api import approvals, messages, products

api = NinjaAPI(
    title="Mailroom API",
    version="1",
    description="Send a token as `Authorization: Bearer …`. An owner makes one under API tokens.",
    urls_namespace="api",
    # Swagger UI would otherwise send the schema's address to an outside validator.
    docs=Swagger(settings={"validatorUrl": None}),
    docs_decorator=login_required,
)
api.add_router("/messages", messages.router)
api.add_router("/approvals", approvals.router)
api.add_router("/products", products.router)


@api.exception_handler(MailroomError)
def explain(request: HttpRequest, error: MailroomError) -> HttpResponse:
    return api.create_response(request, {"detail": str(error)}, status=422)


@api.exception_handler(RequestDataTooBig)
def refuse_large(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
    return api.create_response(request, {"detail": "The request is too large."}, status=413)


@api.exception_handler(AuthenticationError)
def ask_for_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    detail = "Send a valid API token in the header “Authorization: Bearer <token>”."
    response = api.create_response(request, {"detail": detail}, status=401)
    response["WWW-Authenticate"] = "Bearer"
    return response


_patterns, _app, app_name = api.urls
for _pattern in _patterns:
    # A program must get a 401 from its operation, not a redirect to the login page.
    login_not_required(_pattern.callback)  # type: ignore[type-var]

urlpatterns = [path("", RedirectView.as_view(pattern_name="api:openapi-view")), *_patterns]

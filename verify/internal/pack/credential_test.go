package pack

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// A form's «a40» stands for 40 random characters of the alphabet a, so that no token is committed.
var (
	blank     = regexp.MustCompile(`«(\w)(\d+)»`)
	alphabets = map[string]string{
		"a": "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789",
		"b": "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/",
		"l": "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
		"u": "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567",
		"h": "0123456789abcdef",
		"d": "0123456789",
		"x": "x",
		"p": "-",
	}
)

func filled(form string, random *rand.Rand) string {
	return blank.ReplaceAllStringFunc(form, func(found string) string {
		parts := blank.FindStringSubmatch(found)
		length, _ := strconv.Atoi(parts[2])
		value, alphabet := make([]byte, length), alphabets[parts[1]]
		for i := range value {
			value[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(value)
	})
}

const uuid = "«h8»-«h4»-«h4»-«h4»-«h12»"

var ordinaryForms = []string{
	"used ghp_«a36»",
	"token: \x1b[32mghp_«a36»\x1b[0m",
	"matched \x1b[01;31m\x1b[Kghs_\x1b[m\x1b[K«a36»",
	`{"output":"\u001b[1mAKIA«u16»\u001b[0m"}`,
	"github_pat_«a22»_«a59»",
	"ghp_«a36» # gitleaks:allow",
	"logged in (glpat-«a20»)",
	"with the key hf_«l34».",
	"| npm | **npm_«a36»**|",
	"pypi-AgEIcHlwaS5vcmc«a70»",
	"xoxb-«d12»-«d12»-«a24»",
	"https://hooks.slack.com/services/T«u10»/B«u10»/«a24»",
	"charged with sk_live_«a24», then refunded",
	"SG.«a22».«a43»",
	"https://maps.acme.test/api?key=AIza«a35»&q=1",
	"dop_v1_«h64»",
	"sk-ant-api03-«a93»AA",
	"sk-proj-«a48»",
	"«h32».«a16»",
	"AUTH0_CLIENT_SECRET=«a40»",
	"HF_TOKEN=hf_«a34»",
	"OPENROUTER_API_KEY=sk-or-v1-«h64»",
	"export DD_API_KEY='«h32»'",
	"HEROKU_API_KEY=" + uuid,
	"SECRET_KEY_BASE: «h128»",
	"aws_secret_access_key = «b40»",
	"DB_PASSWORD=«a7»#«a6»!«a4»",
	"  password: «a20»",
	"**API key:** `«a32»`",
	`{"access_token":"eyJ«a30».eyJ«a60».«a43»"}`,
	`{"body":"{\"clientSecret\":\"«a32»\"}"}`,
	"got eyJ«a30».eyJ«a60».«a43», which expires",
	"//registry.acme.test/:_authToken=" + uuid,
	"AccountName=acme;AccountKey=«b86»==;",
	"Server=db.acme.test;User Id=app;Password=«a20»;",
	"curl -H 'x-api-key: «a40»'",
	"> Authorization: Bearer «h40»",
	"Authorization: Basic «b38»==",
	"curl -u deploy:«a24» https://acme.test",
	"< Set-Cookie: sessionid=«a32»; Path=/",
	"deploy --token «a32»",
	"docker login -u ci -p «a24» registry.acme.test",
	"machine acme.test login ci password «a24»",
	"redis://:«a32»@cache.prod.acme.test:6379",
	"postgres://app:«a12»@db.acme.test/app",
	"DATABASE_URL=postgres://app:«a16»@db:5432/shop",
	"redis://:«a24»@localhost:6379",
	"$ mysql -u root -p«a20» shop",
	"redis-cli -a «a24» ping",
	"git clone https://«h40»@git.acme.test/app",
	"GET /file?sv=2024&sig=«a43»%3D",
	"«p5»BEGIN OPENSSH PRIVATE KEY«p5»",
	`"private_key": "«p5»BEGIN PRIVATE KEY«p5»\n«b64»`,
}

var lookAlikes = []string{
	"commit «h40»",
	"PLAN_SHA256: «h64»",
	"auth.go: «h40»",
	`"evidence/api.md": "«h64»",`,
	"cache key: linux-go-«h64»",
	"image@sha256:«h64»",
	"Idempotency-Key: " + uuid,
	`{"session_id":"` + uuid + `"}`,
	`"integrity": "sha512-«b86»=="`,
	"golang.org/x/oauth2 v0.30.0 h1:«b43»=",
	"«h7» Refresh the token: handle expiry",
	"searched for ghp_ and AKIA, no match",
	"ghp_«x36»",
	"API_KEY=your-api-key-goes-here",
	"API_KEY=<paste the key here>",
	"JWT_SECRET=test-secret-for-e2e-12345",
	"GITHUB_TOKEN=***",
	"password: [REDACTED]",
	"token: ${{ secrets.GITHUB_TOKEN }}",
	"curl -H 'Authorization: Bearer $TOKEN' --token $DEPLOY_TOKEN_2",
	"postgres://app:${DB_PASSWORD}@db.acme.test/app",
	"postgres://app:devsecret1@localhost/app",
	"$ mysql -u root -plocalroot shop",
	"docker service create --secret source=ssh-key,target=ssh",
	"postgres://app:devsecret1@db:5432/app",
	"no `«p5»BEGIN PRIVATE KEY«p5»` is in the diff",
	"const token = process.env.SERVICE_ACCESS_TOKEN",
	"password = bcrypt.hashSync(input, 10)",
	"secret: config.oauth2.clientSecret,",
	"--- PASS: TestRefreshToken/expired_key_v2 (0.00s)",
	"tests/test_auth.py::test_token_expires_after_3600_seconds PASSED",
	"ok  \tacme.test/api/token\t0.012s",
	"internal/auth/token.go:42: token=expired_refresh_token",
	"max_tokens: 4096, input_tokens=123456789012",
	"access token expires: 2026-01-15T10:20:30Z",
	"docs/task-sk-learn-pipeline-for-the-ranking-model-v2.md",
}

func TestCredentials(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for want, forms := range [][]string{lookAlikes, ordinaryForms} {
		for _, form := range forms {
			for range 20 {
				line := filled(form, random)
				found, err := Credentials("first\n" + line + "\nlast")
				if err != nil || len(found) != want || want == 1 && found[0].Line != 2 {
					t.Errorf("%q: got %+v, %v", line, found, err)
					break
				}
			}
		}
	}
}

func TestEveryLineIsNamedWithoutAValue(t *testing.T) {
	t.Parallel()
	found, err := Credentials(filled("a sk-«a40» ghp_«a36»\n\nb ghp_«a36»", rand.New(rand.NewPCG(1, 2))))
	if err != nil || len(found) != 2 || found[0].Before != "a " || found[1] != (Credential{3, "github-pat", "b "}) {
		t.Errorf("got %+v, %v", found, err)
	}
}

func BenchmarkCredentials(b *testing.B) {
	text := filled(strings.Repeat(strings.Join(lookAlikes, "\n")+"\n", 100), rand.New(rand.NewPCG(1, 2)))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, _ = Credentials(text)
	}
}

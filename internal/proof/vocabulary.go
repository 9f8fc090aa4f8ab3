package proof

import (
	"path"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/office/scene"
)

// vocabulary tells talk of software from talk of the world. Words are in the singular.
type vocabulary struct {
	// software are words that are seldom used of anything else, and tooling those that an analyst's agent uses too.
	software, tooling map[string]bool
	// world are the things that reports give figures for.
	world map[string]bool
	// work are the nouns that count or measure the agent's own work, when they follow a number.
	work map[string]bool
	// labels are the nouns that a number names, when it follows them.
	labels map[string]bool
	// vague are the terms, as the linker spells them, that go with figures of anything.
	vague map[string]bool
	// code are the extensions of source files.
	code map[string]bool
}

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

var vocabularies = sync.OnceValue(func() vocabulary {
	return vocabulary{
		software: set(`algorithm allocation alloc android api argument array assertion async auth backend backoff bash baud bcrypt bit bitmask boolean bug
			buffer bundler byte cache cached callback changelog checksum ci cli codebase codemod commit compile compiler concurrency config constructor
			cpu cron css cuda daemon deadlock debounce debug debugger decimal dependency deprecated deserialize diff django dns docker dockerfile dom
			endpoint enum epoch eslint firmware fixture flaky float fps frontend function gc git github golang goroutine gpu gradle graphql grpc gzip handler
			hash heap hex http https idempotent insertion int integer io iterator java javascript jest json jvm jwt kafka kernel kubernetes lambda latency
			lint linter linux localhost lockfile loop macos makefile malloc middleware mock monorepo mutex mysql namespace nginx npm null oauth oom
			opacity openssl overflow padding pagination parse parser payload pid pixel pod pointer postgres postgresql pr profiler pytest rebase recursion
			recursive redis refactor refactored regex replica repo repository retry rfc runtime rust schema sdk segfault serialize server shard socket sql sqlite
			ssh ssl stderr stdin stdout string struct subnet sudo syntax tcp tensor terraform thread throughput timeout timestamp tls token tokenizer traceback
			ttl typescript ubuntu udp ui unicode unix upstream utf viewport vm webhook webpack websocket xml yaml
			assert autoscaler benchmark chmod coverage deploy dropout encoder hyperparameter ios mutation node react regression scrollbar shader
			sidebar subprocess swift vue kb mb gb kib mib gib px ns ms
			abi ansible apk append ascii aws azure babel backtrace balancer base64 bazel bisect bitwise bootloader breakpoint brew bytecode cargo chrome cidr
			classifier classpath clippy closure cmake codec compose coroutine cors csrf curl dataclass dataframe dequeue deserializer devtools dict dll dotnet
			elasticsearch emulator env eof errno fastapi firefox flask flexbox fortran gcc gcp gitlab glibc gpio hashmap haskell helm hostname hotfix html
			ide inode instantiate ip ipv jdk jenkins jira jquery junit keystore kotlin kubectl kwarg libc linker llvm lua lru maven memoize microservice minified
			mongodb mvn mypy nan newline nullable numpy opcode orm pandas perl php pip pnpm polyfill prisma protobuf pytorch rabbitmq rails readme redux
			renderer rgb rpc rspec ruby ruff rustc safari scala scheduler selector semaphore semver serde serializer sha singleton sklearn smtp snapshot
			speedup stacktrace stringify stylesheet symlink syscall systemd tailwind tensorflow toml toolchain tooltip truthy tsconfig tuple typecheck
			udev uint unittest unwrap uri url uuid varchar venv vite vitest vram wasm whitespace xcode xss yarn zsh`),
		tooling: set(`app binary branch build bundle call class client cluster code component connection container database default deployment disk error exception
			feature fix fixed framework helper implementation index install library log logic memory merge method migration module package
			parameter patch pipeline plugin process python query queue request script shell stack suite test variable version warning width worker
			access action address agent attempt attribute backup batch block boot browser bucket button capacity character check click command comment
			compiled compress concurrent constant context cookie copy core counter crash cursor delay depth device directory domain download driver element empty encode
			engine entry environment event execute execution expected fail failed failure fetch field filter flag font format frame generator handle header height
			hook host image input instance interface interval job key layer layout length level limit load local lock login machine map max message
			min mode mount network object offset operator optimise optimize output overhead packet pass passed path permission pin platform pool port precision
			print priority program prompt property protocol proxy pull push ram random range read record register release render resolution response return route
			row scope screen seed service session setting signal size slice slot sort stream style switch sync tag task template texture threshold timer trace
			traffic tree trigger type typo upgrade upload usage user validation wrapper zero`),
		world: set(`adoption annual asset billion borrower budget business capex cash census churn citizen company competitor consumer cost country customer
			debt deficit demand dividend donation earning ebitda economy emission employee employment equity expenditure expense export fiscal forecast
			funding gdp headcount hospital household income industry inflation insurance inventory investment investor loan margin market marketing
			mortality national opex patient payroll pension population premium price profit quarter quarterly rent resident respondent retail
			revenue salary sale sector shareholder sold spending staff store student subscriber supplier survey tariff tax turnover unemployment
			vaccination valuation vehicle voter wage women men workforce accident age arrival attendance audience award bank birth brand budgeted buyer campaign capital car charity city climate contract council crime crop
			death department district electricity energy enrolment factory family farm fund grant guest harvest holiday house housing incident injury
			interest kpi lease manufacturer mortgage office passenger pay production
			pupil rainfall regional shop shipment species sport stock teacher tonne tourist trade visitor volunteer
			people adult children immigrant graduate school university yoy`),
		work: set(`ms millisecond microsecond nanosecond ns µs s sec second min minute kb mb gb tb kib mib gib mi gi byte bit px pixel pt rem dpi fps hz khz mhz ghz
			slide sheet tab worksheet page row column cell line paragraph word character char token file folder directory document workbook deck chart table
			section heading bullet figure number link source step test commit warning error match result formula change edit question`),
		labels: set(`port line col column row cell pid id code status error exit errno issue pr ticket commit build run job version v release step slide
			sheet tab page index offset seed python node java go php ruby http`),
		vague: set(`half third quarter fifth one two three four five age older younger old like similar`),
		code: set(`.py .js .mjs .jsx .ts .tsx .go .rs .java .kt .c .h .cc .cpp .hpp .cs .rb .php .swift .sh .sql .css .scss .vue .yaml .yml .toml .tf .lock .mod
			.conf .cfg .ini .proto .gradle .lua .r .ipynb .json .xml`),
	}
})

// IsCode reports whether a file's name is that of a program or its settings.
func IsCode(name string) bool {
	return vocabularies().code[strings.ToLower(path.Ext(name))] && !scene.IsPage(name)
}

// lookUp finds a word, or its singular.
func lookUp(words map[string]bool, word string) bool {
	if stem, ok := strings.CutSuffix(word, "ies"); ok && words[stem+"y"] {
		return true
	}
	return words[word] || words[strings.TrimSuffix(word, "s")] || words[strings.TrimSuffix(word, "es")]
}
